// The decision on an agent's call. What the agent is told is among the report's notes.

import type { GateDecision, GateDetails } from 'groundcheck';
import { type Child, element } from '../dom.ts';

const DECISIONS: Record<GateDecision, string> = {
  allow: 'The call goes through.',
  inform: 'The call goes through, and the agent is given the notes below.',
  refuse: 'The call is stopped, and the agent is given the notes below.',
};

export function gateView({ decision }: GateDetails): Child[] {
  return [element('p', 'large', DECISIONS[decision])];
}
