//! Sharing work among the machine's cores.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{iter, panic, thread};

/// Each thread has memory of its own, so more would cost much for little speed.
pub const MOST_THREADS: usize = 4;

/// `work` on each item, in order. Threads take `batch` items at a time, and none is started for a
/// single batch: choose it so that a batch takes longer than starting a thread.
pub fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    batch: usize,
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    if items.len() <= batch {
        return items.iter().map(work).collect();
    }
    let next = AtomicUsize::new(0);
    let take_batches = || {
        let numbers = iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let batches = numbers.map_while(|number| Some((number, items.chunks(batch).nth(number)?)));
        batches.map(|(number, items)| (number, items.iter().map(&work).collect())).collect()
    };
    crate::platform::prepare_for_threads();
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.min(MOST_THREADS).min(items.len().div_ceil(batch));
    let mut done: Vec<(usize, Vec<R>)> = thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        let start = |_| thread::Builder::new().spawn_scoped(scope, take_batches).ok();
        let helpers: Vec<_> = (1..threads).filter_map(start).collect();
        let mut done: Vec<_> = take_batches();
        for helper in helpers {
            done.extend(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        done
    });
    done.sort_unstable_by_key(|(number, _)| *number);
    let mut results = Vec::with_capacity(items.len());
    results.extend(done.into_iter().flat_map(|(_, batch)| batch));
    results
}

/// Answers that threads share. Two may work one out at once, and both get the first that is stored.
pub struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    pub fn get_or<Q>(&self, key: &Q, work_out: impl FnOnce() -> V) -> V
    where
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
        K: Borrow<Q>,
    {
        let answers = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = answers().get(key) {
            return known.clone();
        }
        let (key, answer) = (key.to_owned(), work_out());
        answers().entry(key).or_insert(answer).clone()
    }
}
