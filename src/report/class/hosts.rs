//! Whether time limits meant the same on every machine that judged.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::Host;

const MOST_NAMED: usize = 3;

/// One sentence for each way in which the hosts differ.
pub fn differences(hosts: &[Host]) -> Vec<String> {
    let processors = hosts.iter().map(|host| (host.processor.as_str(), host));
    let languages: BTreeSet<_> = hosts.iter().flat_map(|host| host.toolchains.keys()).collect();
    let toolchains = languages.into_iter().filter_map(|id| {
        let versions =
            hosts.iter().filter_map(|host| Some((host.toolchains.get(id)?.as_str(), host)));
        difference(&format!("toolchains for {id}"), versions)
    });
    difference("processors", processors).into_iter().chain(toolchains).collect()
}

fn difference<'a>(what: &str, values: impl Iterator<Item = (&'a str, &'a Host)>) -> Option<String> {
    let mut names = BTreeMap::<_, BTreeSet<_>>::new();
    values.for_each(|(value, host)| _ = names.entry(value).or_default().insert(host.name.as_str()));
    let lines = names.iter().map(|(value, names)| {
        let named: Vec<_> = names.iter().copied().take(MOST_NAMED).collect();
        let more = names.len() - named.len();
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        format!("\n  {value} on {}{more}", named.join(", "))
    });
    (names.len() > 1).then(|| {
        let lines: String = lines.collect();
        format!(
            "the hosts' {what} differ, so a time limit did not mean the same for everyone:{lines}"
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn host(name: &str, processor: &str, (id, version): (&str, &str)) -> Host {
        let toolchains = [(id.into(), version.into())].into();
        Host { name: name.into(), processor: processor.into(), toolchains }
    }

    #[test]
    fn only_a_real_difference_is_named() {
        let mut hosts = vec![host("a", "fast", ("c", "12")), host("b", "fast", ("python", "3"))];
        assert_eq!(differences(&hosts), [""; 0]);
        hosts.push(host("c", "slow", ("c", "13")));
        let found = differences(&hosts);
        assert_eq!(found.len(), 2);
        assert!(found[0].ends_with("\n  fast on a, b\n  slow on c"), "{found:?}");
        assert!(found[1].contains("for c") && found[1].ends_with("\n  12 on a\n  13 on c"));
    }
}
