// A run of a system as a story: who moved, on what, and only what changed.

import type { Finding, MachineMove, StoryStep } from '../generated/types.js';

/** The steps of a finding's `path`, and those of the loop that follows it. Either may be empty. */
export interface Story {
  steps: StoryStep[];
  loopSteps: StoryStep[];
}

/** The story of a finding about a system. Other findings have none, and nor has one that no run shows. */
export function storyOf(finding: Finding): Story | undefined {
  const { steps, loopSteps } = finding.evidence as Partial<Story>;
  return steps || loopSteps ? { steps: steps ?? [], loopSteps: loopSteps ?? [] } : undefined;
}

function moveText({ machine, from, to }: MachineMove): string {
  return `${machine}: ${from === to ? `stays in ${from}` : `${from} -> ${to}`}`;
}

const occasionOf = ({ event, messages }: StoryStep): string => [event, ...messages].filter(Boolean).join(', ');

/**
 * A step in full, as `Sender: Ready -> Sending on send, data!0 (data=[0])`.
 * @internal
 */
export function stepText(step: StoryStep): string {
  const occasion = occasionOf(step);
  const changes = Object.entries(step.changes).map(([name, value]) => `${name}=${value}`);
  const moves = step.moves.map(moveText).join(' & ');
  return `${moves}${occasion ? ` on ${occasion}` : ''}${changes.length > 0 ? ` (${changes.join(', ')})` : ''}`;
}

/**
 * Who moves and on what, as `Sender: send, data!0`. With no event and no message, it says where they go.
 * @internal
 */
export function stepSummary(step: StoryStep): string {
  const occasion = occasionOf(step);
  if (!occasion) return step.moves.map(moveText).join(' & ');
  return `${step.moves.map(({ machine }) => machine).join(' & ')}: ${occasion}`;
}
