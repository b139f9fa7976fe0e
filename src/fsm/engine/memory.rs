//! Keeps the search within its budget, and turns a host's refusal of memory into an answer.

/// What stopped some work short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::fsm) enum Limit {
    /// The `max_states` option.
    States,
    /// The `max_memory` option.
    Memory,
    /// The host would give no more memory.
    Host,
    /// A variable with no bound grew past the exact integers.
    ExactIntegers,
    /// A variable left its bounds, and what follows that is unknown.
    Overflow,
    /// Work on the guards or on orders of events, which is bounded in step with `max_states`.
    Effort,
    /// The answer depends on which value a folded counter really has.
    Folding,
    /// The bounds on a probability do not decide.
    Convergence,
    /// The comparison of two models, which is bounded in step with `max_states`.
    Comparison,
    /// Not all of the baseline's configurations are known.
    Baseline,
    /// An invariant of the baseline names something that the later model lacks.
    UnmappedInvariant,
    /// The notation says something that the model cannot hold, so the model is looser than the machine.
    Approximation,
    /// A step or a condition has a fault, such as a division by zero, and what follows that is unknown.
    Fault,
    /// A property names an event that no transition has, so it may not say what was meant.
    UnknownEvent,
    /// The search does not have every configuration. It has limits of its own that say why.
    Search,
}

/// Whether the host would allocate this much more.
pub(in crate::fsm) fn host_can_give(bytes: usize) -> bool {
    let mut probe: Vec<u8> = Vec::new();
    let granted = probe.try_reserve_exact(bytes).is_ok();
    // An allocation that is never used may be optimised away, and then always succeeds.
    std::hint::black_box(&mut probe);
    granted
}

/// What is left of the budget. A pass works on a copy, so what it takes comes back when it ends.
#[derive(Clone, Copy)]
pub(super) struct Memory {
    left: u64,
    /// What the host must still have after each allocation, for the checks and the report.
    headroom: usize,
}

impl Memory {
    pub(super) fn new(budget: u64, headroom: usize) -> Self {
        Self { left: budget, headroom }
    }

    pub(super) fn with_capacity<T>(&mut self, capacity: usize) -> Result<Vec<T>, Limit> {
        let mut list = Vec::new();
        self.reserve(&mut list, capacity)?;
        Ok(list)
    }

    pub(super) fn filled<T: Clone>(&mut self, length: usize, value: T) -> Result<Vec<T>, Limit> {
        let mut list = self.with_capacity(length)?;
        list.resize(length, value);
        Ok(list)
    }

    #[inline]
    pub(super) fn push<T>(&mut self, list: &mut Vec<T>, item: T) -> Result<(), Limit> {
        if list.len() == list.capacity() {
            self.reserve(list, list.len().max(64))?;
        }
        list.push(item);
        Ok(())
    }

    /// Takes half of what is left, for work that goes on beside this one's.
    pub(super) fn split_off(&mut self) -> Self {
        self.left /= 2;
        *self
    }

    /// Counts memory that is allocated in small pieces elsewhere.
    pub(super) fn charge(&mut self, bytes: u64) -> Result<(), Limit> {
        self.left = self.left.checked_sub(bytes).ok_or(Limit::Memory)?;
        if host_can_give(self.headroom) { Ok(()) } else { Err(Limit::Host) }
    }

    pub(super) fn give_back(&mut self, bytes: u64) {
        self.left += bytes;
    }

    fn reserve<T>(&mut self, list: &mut Vec<T>, more: usize) -> Result<(), Limit> {
        let left = self.left.checked_sub(more as u64 * size_of::<T>() as u64).ok_or(Limit::Memory)?;
        list.try_reserve_exact(more).map_err(|_| Limit::Host)?;
        if !host_can_give(self.headroom) {
            list.shrink_to_fit();
            return Err(Limit::Host);
        }
        self.left = left;
        Ok(())
    }
}
