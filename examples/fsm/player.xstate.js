import { createMachine } from 'xstate';

export const player = createMachine({
  id: 'player',
  initial: 'loading',
  states: {
    loading: {
      invoke: { src: 'fetchTrack', onDone: 'ready', onError: 'failed' },
      after: { 5000: 'failed' },
    },
    ready: {
      type: 'parallel',
      on: { EJECT: 'ejected' },
      states: {
        track: {
          initial: 'paused',
          states: { paused: { on: { PLAY: 'playing' } }, playing: { on: { PAUSE: 'paused' } } },
        },
        sound: { initial: 'on', states: { on: { on: { MUTE: 'off' } }, off: { on: { MUTE: 'on' } } } },
      },
    },
    failed: { on: { RETRY: [{ guard: 'isOnline', target: 'loading' }, { target: '#player.ejected' }] } },
    ejected: { type: 'final' },
  },
});
