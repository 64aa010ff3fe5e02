//! The methods against each other, against the rules, and against proven answers.

#[path = "../../benches/solver/families.rs"]
mod families;

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;

fn puzzle(text: &str) -> Puzzle {
    Puzzle::read(text.as_bytes()).unwrap()
}

/// The length of the chain that `method` finds, which must be legal.
fn longest(puzzle: &Puzzle, method: Method) -> usize {
    let order = order(puzzle, method).unwrap();
    let chain = puzzle.spell(&order);
    assert!(spells(puzzle, &order, &chain), "{method:?} made {chain} from {puzzle:?}");
    chain.len()
}

/// The statement's rules, written without the solver's idea of overlaps.
fn spells(puzzle: &Puzzle, order: &[usize], chain: &str) -> bool {
    let words: Vec<_> = order.iter().map(|&word| &puzzle.words[word]).collect();
    let mut ends = BTreeSet::from_iter(chain.starts_with(words[0]).then_some(words[0].len()));
    for pair in words.windows(2) {
        let overlaps = 1..pair[0].len().min(pair[1].len());
        let starts = ends.iter().flat_map(|end| overlaps.clone().map(move |shared| end - shared));
        let fitting = starts.filter(|&start| chain[start..].starts_with(pair[1]));
        ends = fitting.map(|start| start + pair[1].len()).collect();
    }
    let is_overused = |word| order.iter().filter(|&other| other == word).count() > 2;
    chain.starts_with(puzzle.head) && ends.contains(&chain.len()) && !order.iter().any(is_overused)
}

fn puzzles(word: &'static str, most_words: usize) -> impl Strategy<Value = Puzzle> {
    prop::collection::vec(word, 1..=most_words).prop_map(|words| {
        puzzle(&format!("{} {} {}", words.len(), words.join(" "), &words[0][..1]))
    })
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn all_methods_agree(puzzle in puzzles("[ab]{1,6}|[abA]{1,20}", 4)) {
        let exact = longest(&puzzle, Method::Exact);
        for method in [Method::Dfs, Method::DfsTable, Method::Memo] {
            prop_assert_eq!(longest(&puzzle, method), exact, "{:?}", method);
        }
    }

    #[test]
    fn exact_agrees_with_memo_on_more_words(
        puzzle in puzzles("[a-e]{1,4}|[a-e]{1,2}z{0,16}[a-e]{1,2}", 9)
    ) {
        prop_assert_eq!(longest(&puzzle, Method::Exact), longest(&puzzle, Method::Memo));
    }

    #[test]
    fn a_simplex_method_that_gives_up_costs_only_time(
        puzzle in puzzles("[abc]{1,6}", 4),
        max_pivots in 0..4_usize,
    ) {
        let order = exact::longest(&puzzle, &Graph::of(&puzzle), max_pivots);
        prop_assert_eq!(puzzle.spell(&order).len(), longest(&puzzle, Method::Memo));
    }
}

#[test]
fn exact_agrees_with_memo_on_every_family() {
    for (name, family) in families::FAMILIES {
        for seed in 0..8 {
            let puzzle = puzzle(&families::input(family, 6, seed));
            let memo = longest(&puzzle, Method::Memo);
            assert_eq!(longest(&puzzle, Method::Exact), memo, "{name}, seed {seed}");
        }
    }
}

#[test]
fn the_order_of_the_words_does_not_matter() {
    for (name, family) in families::FAMILIES {
        for n in [12, 18, 19, 20, 40] {
            let mut puzzle = puzzle(&families::input(family, n, 1));
            let before = longest(&puzzle, Method::Exact);
            puzzle.words.reverse();
            assert_eq!(longest(&puzzle, Method::Exact), before, "{name}, {n} words");
        }
    }
}

#[test]
fn exact_gives_the_proven_answers_of_its_slowest_inputs() {
    for (input, answer) in families::slowest() {
        assert_eq!(longest(&puzzle(input), Method::Exact), answer, "{input}");
    }
}

#[test]
fn memo_stops_at_its_bound_and_says_what_to_do() {
    let graph = Graph::of(&puzzle("5 aa aba aca ada aea a"));
    // Each of the 5 words can be last, with 1 or 2 uses, and each other has 0, 1 or 2.
    let states = 5 * 2 * 3_usize.pow(4);
    assert_eq!(memo::longest(&graph, states).unwrap().len(), 10);
    let message = memo::longest(&graph, states - 1).unwrap_err();
    assert!(message.contains("memory bound of 809 states") && message.contains("--method exact"));
}

#[test]
fn memo_keeps_the_counts_of_a_hundred_words_apart() {
    let mut words = vec!["x"; 100];
    for (place, word) in [(0, "aa"), (39, "aba"), (40, "abba"), (79, "ac"), (80, "cca"), (99, "cc")]
    {
        words[place] = word;
    }
    let puzzle = puzzle(&format!("100 {} a", words.join(" ")));
    assert_eq!(longest(&puzzle, Method::Memo), 21);
}

#[test]
fn another_problems_input_is_told_apart() {
    assert_eq!(check_input(b"1 at a"), Ok(()));
    assert!(check_input(b"2\n3 4\n").unwrap_err().starts_with("line 2: `3` should be a word"));
}
