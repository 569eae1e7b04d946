//! Sharing work among the machine's cores.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{iter, panic, thread};

use foldhash::HashMap;

use crate::platform;

/// Each thread has memory of its own, so more would cost much for little speed.
pub const MOST_THREADS: usize = 4;

/// Less work than this gains nothing from a thread, which may first have to wait for a core.
const WORTH_SHARING: Duration = Duration::from_micros(800);

/// `work` on each item, in order. Other threads join in if the first items show it to be worth it.
pub fn map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    let (mut results, started) = (Vec::with_capacity(items.len()), Instant::now());
    for (done, item) in items.iter().enumerate() {
        let left = items.len() - done;
        // The very first is slow for other reasons: its code is still being loaded.
        if done > 1 && started.elapsed().mul_f32(left as f32 / done as f32) > WORTH_SHARING {
            results.extend(map_at_once(&items[done..], work));
            break;
        }
        results.push(work(item));
    }
    results
}

/// As `map`, for items that are each known to be worth a thread.
pub fn map_at_once<'a, T: Sync, R: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    static CORES: LazyLock<usize> = LazyLock::new(|| {
        platform::prepare_for_threads();
        thread::available_parallelism().map_or(1, usize::from)
    });
    let next = AtomicUsize::new(0);
    let take_turns = || -> Vec<(usize, R)> {
        let numbers = iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        numbers.map_while(|number| Some((number, work(items.get(number)?)))).collect()
    };
    let mut done = thread::scope(|scope| {
        // A thread that cannot be started leaves its share to the others.
        let start = |_| thread::Builder::new().spawn_scoped(scope, take_turns).ok();
        let threads = items.len().min(*CORES).min(MOST_THREADS);
        let helpers: Vec<_> = (1..threads).filter_map(start).collect();
        let mut done = take_turns();
        for helper in helpers {
            done.extend(helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        done
    });
    done.sort_by_key(|(number, _)| *number);
    done.into_iter().map(|(_, result)| result).collect()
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
