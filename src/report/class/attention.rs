//! What needs attention, with a remark that fits many students made only once.

use std::collections::HashMap;

use crate::marks::MarkedClass;
use crate::model::Attention;

/// One entry that stands for all that say the same.
pub struct AttentionGroup<'a> {
    pub entry: &'a Attention,
    /// The ids of those whom it concerns.
    pub students: Vec<&'a String>,
}

impl<'a> AttentionGroup<'a> {
    /// Doubts come first, then held marks, and those that offer a decision before the rest.
    pub fn all(class: &'a MarkedClass) -> Vec<Self> {
        let (mut all, mut places) = (Vec::<Self>::new(), HashMap::new());
        for entry in &class.attention {
            let kind = (&entry.reason, entry.holds_mark, &entry.choices);
            let at = *places.entry(kind).or_insert(all.len());
            if at == all.len() {
                all.push(Self { entry, students: Vec::new() });
            }
            all[at].students.extend(&entry.student);
        }
        all.sort_by_key(|Self { entry, .. }| {
            let Attention { doubts_marks, holds_mark, student, choices, .. } = entry;
            (!doubts_marks, !holds_mark, student.is_some(), choices.is_empty())
        });
        all
    }
}
