use crate::Weigh;
use std::{collections::HashMap, sync::Arc};

#[derive(Clone, Debug)]
pub enum Entry {
    Empty,
    Single(u32),
    Pair { left: Box<Entry>, right: Box<Entry> },
}

impl Weigh for Entry {
    type Unit = u32;
    fn weigh(&self) -> u32 {
        match self {
            Entry::Single(n) if *n > 0 => *n,
            Entry::Pair { left, right: other } => left.weigh() + other.weigh(),
            _ => 0,
        }
    }
}

#[derive(Default)]
pub struct Store<K>(HashMap<K, Arc<Entry>>);

impl<K> Store<K>
where
    K: std::hash::Hash + Eq,
{
    pub async fn total(&self, key: &K) -> Option<u32> {
        let first = self.0.get(key)?.weigh();
        let rest: Vec<_> = self.0.values().map(|entry| entry.twice().0).collect();
        Some(first + rest[0])
    }
}
