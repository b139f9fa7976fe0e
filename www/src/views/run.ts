// The run that a finding shows.

import { type Finding, type Step, type StoryStep, storyOf } from 'groundcheck';

export interface Run {
  /** The path, and then the endless loop if there is one. */
  steps: Step[];
  /** How many of the steps come before the loop. */
  pathLength: number;
  /** For a system, the same steps as a story. */
  story?: StoryStep[];
}

export const NO_RUN: Run = { steps: [], pathLength: 0 };

export function runOf(finding: Finding): Run {
  const [path, story] = [finding.path ?? [], storyOf(finding)];
  return {
    steps: [...path, ...((finding.evidence.loop as Step[] | undefined) ?? [])],
    pathLength: path.length,
    story: story && [...story.steps, ...story.loopSteps],
  };
}

/** Where a run is after so many of its steps. In a system, that is several states with ` & ` between them. */
export function placeAfter(steps: Pick<Step, 'from' | 'to'>[], at: number): string | undefined {
  return steps[at - 1]?.to ?? steps[0]?.from;
}

/** The states that a finding is about, as the report names them. */
export function statesOf({ evidence: { state, states }, path }: Finding): string[] {
  return ((states ?? [state ?? path?.at(-1)?.to]) as unknown[]).filter((name) => typeof name === 'string');
}
