//! Whatever a line holds, reading it gives a job or an error that is safe to print.

use fastrand::Rng;

use super::log::parse;
use super::routines;

const VALUES: &str = "0 1 -1 2 3 128 2147483647 -2147483648 4294967296 9223372036854775807 -9223372036854775808 \
    18446744073709551616 0.5 1e400 nan -inf L U N T C R F ? s z f16_r f64_c $(reboot) `x` ; \u{1b}[2J é = - --";

fn pick<'a>(random: &mut Rng, words: &[&'a str]) -> &'a str {
    words[random.usize(..words.len())]
}

/// A line that names a routine and gives it its own flags, with any values.
fn plausible(random: &mut Rng) -> String {
    let routine = routines().nth(random.usize(..routines().count())).unwrap();
    let form = pick(random, &["", "", "_batched", "_strided_batched", "_batched_64"]);
    let precision = routine.precisions[random.usize(..routine.precisions.len())].letter();
    let mut command = format!("./{}-bench -f {}{form} -r {precision} -n 8", routine.library.prefix(), routine.name);
    let Ok(line) = parse(&command) else { return command };
    line.job().unwrap_or_else(|error| panic!("{command}: {error:#}"));
    let values: Vec<_> = VALUES.split(' ').collect();
    // The first values are numbers that most flags take, so that many lines are read to their end.
    let choices = &values[..if random.bool() { 11 } else { values.len() }];
    for (flag, _) in line.asked().into_iter().skip(2) {
        if random.u8(..5) == 0 {
            command += &format!(" {flag} {}", pick(random, choices));
        }
    }
    command
}

fn damaged(random: &mut Rng, command: &str) -> String {
    let mut bytes = command.as_bytes().to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len());
        match random.u8(..3) {
            0 => bytes[at] = random.u8(..),
            1 => bytes.insert(at, b' '),
            _ => bytes.truncate(at + 1),
        }
    }
    String::from_utf8_lossy(&bytes).into()
}

#[test]
fn any_line_gives_a_job_or_a_printable_error() {
    const LINES: usize = 20_000;
    let (mut random, mut accepted) = (Rng::with_seed(3), 0);
    for _ in 0..LINES {
        let command = plausible(&mut random);
        let command = if random.u8(..4) == 0 { damaged(&mut random, &command) } else { command };
        match parse(&command).and_then(|line| line.job()) {
            Ok(_) => accepted += 1,
            Err(error) => {
                let message = format!("{error:#}");
                assert!(message.len() < 1000 && !message.contains(char::is_control), "{command:?}: {message:?}");
            }
        }
    }
    assert!((LINES / 20..LINES * 9 / 10).contains(&accepted), "{accepted} lines were accepted");
}
