//! How much work runs at once, however many threads have some.

use std::sync::{Condvar, Mutex, PoisonError, RwLock};

use crate::store::locked;

pub struct Turns {
    at_once: u64,
    counts: Mutex<Counts>,
    turn_ended: Condvar,
    /// All work holds it for reading, and work that is to be alone holds it for writing.
    machine: RwLock<()>,
}

#[derive(Default)]
struct Counts {
    asked: u64,
    ended: u64,
}

/// It ends a turn, even after a panic.
struct Turn<'a>(&'a Turns);

impl Turns {
    pub fn new(at_once: usize) -> Self {
        let (counts, turn_ended, machine) = Default::default();
        Self { at_once: at_once as u64, counts, turn_ended, machine }
    }

    /// Turns are given in the order of asking. `work` must not ask for another.
    pub fn beside_others<T>(&self, work: impl FnOnce() -> T) -> T {
        let mut counts = locked(&self.counts);
        let number = counts.asked;
        counts.asked += 1;
        let waited = self.turn_ended.wait_while(counts, |it| number >= it.ended + self.at_once);
        drop(waited.unwrap_or_else(PoisonError::into_inner));
        let _held = (Turn(self), self.machine.read());
        work()
    }

    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _held = self.machine.write();
        work()
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        locked(&self.0.counts).ended += 1;
        self.0.turn_ended.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::AtomicU64;
    use std::sync::atomic::Ordering::SeqCst;
    use std::thread;

    use super::*;

    #[test]
    fn as_many_work_at_once_as_there_are_turns_and_no_more() {
        let (turns, working, pair) = (Turns::new(2), AtomicU64::new(0), Barrier::new(2));
        let work = || {
            let beside = working.fetch_add(1, SeqCst);
            pair.wait();
            thread::sleep(std::time::Duration::from_millis(5));
            working.fetch_sub(1, SeqCst);
            beside
        };
        let most = thread::scope(|scope| {
            let threads = [(); 8].map(|()| scope.spawn(|| turns.beside_others(work)));
            threads.map(|thread| thread.join().unwrap()).into_iter().max()
        });
        assert_eq!(most, Some(1));
    }
}
