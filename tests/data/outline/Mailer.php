<p>Don't read class InHtml {</p>
<?php

namespace Shop\Mail;

use function Shop\format;

# function inComment() {}
const RETRIES = 3, DELAY = 5;

interface Sends { public function send(string $to): bool; }

trait Logs { protected static ?array $lines = []; }

enum Priority: int
{
    case Low = 1;
    case High = 2;

    public function label(): string { return match ($this) { self::Low => '}', default => "{$this->name}" }; }
}

#[Service(name: 'mailer')]
final class Mailer extends Base implements Sends
{
    use Logs;

    public const FOOTER = <<<'TEXT'
        class InString { '
        TEXT;
    private $host, $port = 25;

    public function __construct(private readonly Transport $transport, int $plain = 0) {}

    public function &list(): array
    {
        $local = function () use ($plain) { return Mailer::class; };
    }
}

function deliver(Mailer ...$mailers): void {}
