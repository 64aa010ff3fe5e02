//! Joins the records of shards into one class.

use std::collections::BTreeMap;

use crate::marks::with_first_error;
use crate::model::text::visible;
use crate::model::units::show_time;
use crate::model::{Attention, Cell, Error, GradedClass, Result, Shard, Verdict};
use crate::store::{Inputs, Placed, ShardRecord, Store};

/// How many shards an error names.
const MOST_NAMED: usize = 10;

/// Takes all attempts at once, so that it makes no difference which shard gave which.
pub fn fill(class: &mut GradedClass, mut attempts: Vec<Placed>) {
    attempts.sort_by_key(|placed| (placed.student, placed.problem, placed.rank));
    for Placed { student, problem, attempt, held, .. } in attempts {
        if let Cell::Judged(latest) = &mut class.students[student].cells[problem] {
            latest.earlier.push(*attempt);
            continue;
        }
        class.students[student].cells[problem] = match held {
            Some(entry) => {
                let why = with_first_error(&entry.reason, &attempt);
                let reason = format!("{}: {why}", class.problems[problem].name);
                class.attention.push(Attention { reason, ..entry });
                Cell::Unsettled(why)
            }
            None => Cell::Judged(attempt),
        };
    }
}

/// The class, and the inputs that it was graded from.
pub fn merge(stores: &[&Store]) -> Result<(GradedClass, Inputs)> {
    let finished = check_complete(stores)?;
    let mut first: Option<(String, ShardRecord)> = None;
    let mut chosen = BTreeMap::<Shard, (Vec<Placed>, _)>::new();
    for (store, shard) in finished {
        let mut record = store.shard_record(shard)?;
        let found = (std::mem::take(&mut record.attempts), std::mem::take(&mut record.frame.hosts));
        match &first {
            Some(first) => check_alike(first, (&title(store, shard), &record))?,
            None => first = Some((title(store, shard), record)),
        }
        // A shard is often run again because the judge failed in it.
        if chosen.get(&shard).is_none_or(|kept| judge_errors(&found.0) < judge_errors(&kept.0)) {
            chosen.insert(shard, found);
        }
    }
    let (_, ShardRecord { frame: mut class, inputs, .. }) = first.expect("a shard has finished");
    let mut all = Vec::new();
    for (attempts, hosts) in chosen.into_values() {
        all.extend(attempts);
        class.hosts.extend(hosts);
    }
    fill(&mut class, all);
    // A shard knows only the toolchains that it used.
    class.hosts.sort();
    class.hosts.dedup_by(|next, kept| {
        let agrees = |(id, version)| kept.toolchains.get(id).is_none_or(|own| own == version);
        let is_same = (&next.name, &next.processor) == (&kept.name, &kept.processor)
            && next.toolchains.iter().all(agrees);
        if is_same {
            kept.toolchains.append(&mut next.toolchains);
        }
        is_same
    });
    Ok((class, inputs))
}

/// Every finished shard, if they make a whole.
fn check_complete<'a>(stores: &[&'a Store]) -> Result<Vec<(&'a Store, Shard)>> {
    let (mut started, mut finished) = (Vec::new(), Vec::new());
    for &store in stores {
        let before = started.len() + finished.len();
        started.extend(store.started_shards().into_iter().map(|shard| (store, shard)));
        finished.extend(store.finished_shards().into_iter().map(|shard| (store, shard)));
        if started.len() + finished.len() == before {
            return Err(Error::unusable(format!(
                "{} holds no shard; merge takes the folders of `juror grade --shard K/N`",
                store.out().display()
            )));
        }
    }
    let mut all = finished.iter().chain(&started);
    let &(store, first) = all.next().ok_or(Error::unusable("name a folder to merge"))?;
    if let Some(&(other_store, other)) = all.find(|(_, shard)| shard.count != first.count) {
        return Err(Error::unusable(format!(
            "{} and {} divide the work differently; give every shard the same N",
            title(store, first),
            title(other_store, other)
        )));
    }
    let lacking = Shard::all(first.count).filter(|shard| finished.iter().all(|f| f.1 != *shard));
    let lacking = lacking.map(|shard| match started.iter().find(|found| found.1 == shard) {
        Some(&(store, _)) => format!("{} is unfinished", title(store, shard)),
        None => format!("shard {shard} is missing"),
    });
    let mut lacking: Vec<_> = lacking.collect();
    if lacking.is_empty() {
        return Ok(finished);
    }
    if lacking.len() > MOST_NAMED {
        let more = format!("and {} more", lacking.len() - MOST_NAMED);
        lacking.splice(MOST_NAMED.., [more]);
    }
    Err(Error::unusable(format!(
        "{}\nRun `juror grade --shard` for each, or name its folder. An unfinished one carries on.",
        lacking.join("\n")
    )))
}

fn check_alike(
    (first_title, first): &(String, ShardRecord),
    (title, other): (&str, &ShardRecord),
) -> Result<()> {
    let difference = difference(&first.inputs, &other.inputs).or_else(|| {
        let mut pairs = first.frame.problems.iter().zip(&other.frame.problems);
        let (one, two) = pairs.find(|(one, two)| one != two)?;
        let limits = [one, two].map(|problem| problem.tests.first().map(|test| test.time_limit));
        let [first, second] = limits.map(|limit| show_time(limit.unwrap_or_default()));
        Some(format!(
            "derived different time limits for {} ({first} and {second}); pass --time-limit",
            one.name
        ))
    });
    difference.map_or(Ok(()), |difference| {
        Err(Error::unusable(format!("{first_title} and {title} {difference}")))
    })
}

fn difference(one: &Inputs, two: &Inputs) -> Option<String> {
    let what = if one.version != two.version {
        format!("versions of juror ({} and {})", visible(&one.version), visible(&two.version))
    } else if one.problems != two.problems {
        "problems: their tests, checkers, limits or points differ".into()
    } else if one.submissions != two.submissions {
        "submissions: the students, their files, your decisions or what lateness costs differ"
            .into()
    } else if one.settings != two.settings {
        "settings: --all, --no-sandbox or the languages file differ".into()
    } else {
        return None;
    };
    Some(format!("were graded with different {what}\nRun every shard with the same command."))
}

fn judge_errors(attempts: &[Placed]) -> usize {
    let verdicts = attempts.iter().map(|placed| placed.attempt.result.score.verdict);
    verdicts.filter(|&verdict| verdict == Verdict::JudgeError).count()
}

fn title(store: &Store, shard: Shard) -> String {
    format!("shard {shard} in {}", store.out().display())
}
