//! The machines of `benches/models.ts` as a stateright user would write them: native code on small states.
//! Usage: `stateright FAMILY SIZE`. Prints how many states were reached.

use std::hash::Hash;

use stateright::{Checker, Model, Property};

struct Counters(usize);

impl Model for Counters {
    type State = [u8; 8];
    type Action = usize;

    fn init_states(&self) -> Vec<Self::State> {
        vec![[0; 8]]
    }

    fn actions(&self, _: &Self::State, actions: &mut Vec<usize>) {
        actions.extend(0..self.0);
    }

    fn next_state(&self, state: &Self::State, counter: usize) -> Option<Self::State> {
        let mut next = *state;
        next[counter] = (next[counter] + 1) % 10;
        Some(next)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::<Self>::always("bound", |model, state| state[model.0 - 1] <= 9)]
    }
}

struct Philosophers(usize);

impl Philosophers {
    /// The bits of the forks that a diner takes next; none if it is to put both down.
    fn wanted(&self, forks_held: u64, diner: usize) -> u32 {
        [1 << diner, 1 << ((diner + 1) % self.0), 0][forks_held as usize]
    }
}

impl Model for Philosophers {
    /// Two bits for how many forks each diner holds, and one for each fork.
    type State = (u64, u32);
    type Action = usize;

    fn init_states(&self) -> Vec<Self::State> {
        vec![(0, 0)]
    }

    fn actions(&self, &(diners, forks): &Self::State, actions: &mut Vec<usize>) {
        actions
            .extend((0..self.0).filter(|diner| forks & self.wanted(diners >> (2 * diner) & 3, *diner) == 0));
    }

    fn next_state(&self, &(diners, forks): &Self::State, diner: usize) -> Option<Self::State> {
        Some(match diners >> (2 * diner) & 3 {
            2 => (diners & !(3 << (2 * diner)), forks & !self.wanted(0, diner) & !self.wanted(1, diner)),
            held => (diners + (1 << (2 * diner)), forks | self.wanted(held, diner)),
        })
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::<Self>::always("bound", |model, (_, forks)| forks >> (model.0 - 1) <= 1)]
    }
}

struct Relay(u16);

#[derive(Clone, Debug, PartialEq)]
enum Signal {
    Ack,
    Timeout,
    Loss,
}

impl Model for Relay {
    /// The hop, the retries there, and the losses.
    type State = (u16, u8, u16);
    type Action = Signal;

    fn init_states(&self) -> Vec<Self::State> {
        vec![(0, 0, 0)]
    }

    fn actions(&self, &(hop, ..): &Self::State, actions: &mut Vec<Signal>) {
        if hop < self.0 {
            actions.extend([Signal::Ack, Signal::Timeout, Signal::Loss]);
        }
    }

    fn next_state(&self, &(hop, retry, lost): &Self::State, signal: Signal) -> Option<Self::State> {
        Some(match signal {
            Signal::Ack => (hop + 1, 0, lost),
            Signal::Timeout if retry < 7 => (hop, retry + 1, lost),
            Signal::Timeout => (0, 0, lost),
            Signal::Loss => (hop, retry, 999.min(lost + 1)),
        })
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::<Self>::always("bound", |_, &(.., lost)| lost <= 999)]
    }
}

/// Breadth first: its depth-first search keeps a whole path for each pending state, and runs out of memory.
fn count<M>(model: M) -> usize
where
    M: Model + Send + Sync + 'static,
    M::State: Hash + Send + Sync + Clone + PartialEq + 'static,
    M::Action: Send + Sync + Clone + PartialEq + 'static,
{
    model.checker().threads(1).spawn_bfs().join().unique_state_count()
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [family, size] = &arguments[..] else {
        return eprintln!("Run this through `npm run bench`.");
    };
    let size: u16 = size.parse().expect("the size is a number");
    let states = match family.as_str() {
        "counters" => count(Counters(size.into())),
        "philosophers" => count(Philosophers(size.into())),
        _ => count(Relay(size)),
    };
    println!("{states}");
}
