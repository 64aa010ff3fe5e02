//! Divides work among shards. Each works out the same division by itself.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use crate::model::Shard;

/// Something that goes to one shard as a whole.
pub struct Share<G, K> {
    /// Shares with the same one stay together, as equal programs do to be compiled once.
    pub group: G,
    /// Shares with the same one take about equally long, so they are spread evenly.
    pub kind: K,
    pub weight: usize,
}

/// Whether each share is this shard's. The order of the shares makes no difference.
pub fn taken_by<G: Ord, K: Ord>(shard: Shard, shares: &[Share<G, K>]) -> Vec<bool> {
    let mut groups = BTreeMap::<&G, (usize, &K)>::new();
    for share in shares {
        let (weight, kind) = groups.entry(&share.group).or_insert((0, &share.kind));
        *weight += share.weight.max(1);
        *kind = (*kind).min(&share.kind);
    }
    let mut heaviest_first: Vec<_> = groups.into_iter().collect();
    heaviest_first.sort_by_key(|&(group, (weight, kind))| (Reverse(weight), kind, group));
    let mut loads: BinaryHeap<_> = (1..=shard.count).map(|number| Reverse((0, number))).collect();
    let owners = heaviest_first.into_iter().filter_map(|(group, (weight, _))| {
        let Reverse((load, number)) = &mut *loads.peek_mut()?;
        *load += weight;
        Some((group, *number))
    });
    let owners: BTreeMap<_, _> = owners.collect();
    shares.iter().map(|share| owners[&share.group] == shard.number).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn shards_part_the_work_evenly_whatever_its_order(
            all in prop::collection::vec((0..40u8, 0..3u8, 1..50usize), 0..80),
            count in 1..9u32,
        ) {
            let mut shares: Vec<_> =
                all.iter().map(|&(group, kind, weight)| Share { group, kind, weight }).collect();
            let taken: Vec<_> = Shard::all(count).map(|shard| taken_by(shard, &shares)).collect();
            let mut owners = BTreeMap::new();
            let mut weights = BTreeMap::new();
            let mut loads = vec![0; taken.len()];
            for (at, share) in shares.iter().enumerate() {
                let takers: Vec<_> = (0..taken.len()).filter(|&shard| taken[shard][at]).collect();
                prop_assert_eq!(takers.len(), 1);
                prop_assert_eq!(*owners.entry(share.group).or_insert(takers[0]), takers[0]);
                *weights.entry(share.group).or_insert(0) += share.weight;
                loads[takers[0]] += share.weight;
            }
            let spread = loads.iter().max().unwrap() - loads.iter().min().unwrap();
            prop_assert!(spread <= weights.into_values().max().unwrap_or(0));

            shares.reverse();
            let mut again = taken_by(Shard { number: 1, count }, &shares);
            again.reverse();
            prop_assert_eq!(&again, &taken[0]);
        }
    }
}
