=begin
def in_comment; end
=end
module Billing
  RATE = 20
  WORDS = %w[def end class].freeze
  QUERY = <<~SQL
    class InString
    #{RATE} end
  SQL

  class Invoice < Base
    attr_reader :total

    def initialize(total, due: nil)
      @total = total if total
      local = if due then 1 else 2 end
      while local > 0 do local -= 1 end
    end

    def self.parse(text) = new(text[/\d+ end'/])

    def paid?
      lines.each do |line|
        return false unless line.end
      end
      { class: :end, if: "#{total}" }
    end

    def total=(value); end

    def <=>(other)
      total / other.total / 2
    end

    class << self
      def empty; end
    end

    private def round!; end
  end

  class Errors::Overdue < StandardError; end
end
