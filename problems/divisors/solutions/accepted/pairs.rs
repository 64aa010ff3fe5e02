//! Divisors come in pairs around the square root, which is its own partner.

fn main() {
    let number: u64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let small = (1..).take_while(|it| it * it <= number).filter(|it| number % it == 0);
    println!("{}", small.map(|it| if it * it == number { 1 } else { 2 }).sum::<u32>());
}
