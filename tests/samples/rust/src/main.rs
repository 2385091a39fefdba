use tally::{counted, Entry, Weigh};

fn main() {
    for entry in vec![Entry::Single(2), Entry::Empty] {
        if let Entry::Single(n) = entry.clone() {
            println!("{n} {}", entry.weigh());
        }
        assert_eq!(counted!(&entry), tally::count(&entry));
    }
}
