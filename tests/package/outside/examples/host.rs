use edgeflake::Generator;
use outside::{mint, shown};

fn main() {
    println!("{}\n{}", mint(9, false), mint(9, true));
    let Ok(inherited) = Generator::new(9) else { return };
    // SAFETY: there is one thread, and `wait` takes a null pointer.
    if unsafe { libc::fork() == 0 || libc::wait(std::ptr::null_mut()) < 0 } {
        println!("{}\n{}", shown(inherited.next_id()), shown(inherited.batch(1).map(|ids| ids[0])));
        println!("{}\n{}\n{}", mint(9, false), mint(9, true), mint(10, false));
    } else {
        println!("{}", shown(inherited.next_id()));
    }
}
