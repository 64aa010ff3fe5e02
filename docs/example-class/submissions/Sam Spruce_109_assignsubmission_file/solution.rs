fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<&str> = input.split_whitespace().skip(1).collect();
    let longest: usize = words.iter().max_by_key(|word| word.len()).unwrap();
    println!("{longest}");
}
