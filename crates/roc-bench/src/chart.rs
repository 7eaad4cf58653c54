//! The `chart` command: the results of `compare --json` as a picture.

use std::fs;
use std::io::stdout;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use svg::Document;
use svg::node::element::{Line, Rectangle, Text};

use crate::compare::geometric_mean;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of `compare --json`; a case with no peer is left out
    #[arg(required = true)]
    results: Vec<PathBuf>,
}

#[derive(serde::Deserialize)]
struct Row {
    band: String,
    device: String,
    ours_us: f64,
    peer_us: Option<f64>,
}

/// One band on one device.
struct Bar {
    band: String,
    device: String,
    speeds: Vec<f64>,
}

const WIDTH: f64 = 720.0;
const LINE: f64 = 18.0;
/// Where the bars lie between the names and the figures, and the speeds at those two ends.
const LEFT: f64 = 130.0;
const RIGHT: f64 = 660.0;
const SLOWEST: f64 = 0.25;
const FASTEST: f64 = 32.0;

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut bars: Vec<Bar> = Vec::new();
    for path in &arguments.results {
        let context = || format!("cannot read {}", path.display());
        for row in serde_json::Deserializer::from_slice(&fs::read(path).with_context(context)?).into_iter() {
            let Row { band, device, ours_us, peer_us } = row.with_context(context)?;
            let Some(peer_us) = peer_us else { continue };
            ensure!(ours_us > 0.0 && peer_us > 0.0, "{}: a time of {band} is not positive", path.display());
            match bars.iter_mut().find(|bar| bar.band == band && bar.device == device) {
                Some(bar) => bar.speeds.push(peer_us / ours_us),
                None => bars.push(Bar { band, device, speeds: vec![peer_us / ours_us] }),
            }
        }
    }
    ensure!(!bars.is_empty(), "no case in these results has a peer");
    Ok(svg::write(stdout(), &draw(&bars))?)
}

fn across(speed: f64) -> f64 {
    (LEFT + (RIGHT - LEFT) * (speed.clamp(SLOWEST, FASTEST) / SLOWEST).log(FASTEST / SLOWEST)).round()
}

fn text(words: impl Into<String>, x: f64, y: f64, anchor: &str) -> Text {
    Text::new(words).set("x", x).set("y", y).set("text-anchor", anchor)
}

fn draw(bars: &[Bar]) -> Document {
    let devices: Vec<&[Bar]> = bars.chunk_by(|a, b| a.device == b.device).collect();
    let height = LINE * (bars.len() + 2 * devices.len() + 2) as f64;
    let mut document = Document::new()
        .set("viewBox", (0.0, 0.0, WIDTH, height))
        .set("font-family", "sans-serif")
        .set("font-size", 12)
        .add(Rectangle::new().set("width", WIDTH).set("height", height).set("fill", "white"));
    for speed in [0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0] {
        let (x, colour) = (across(speed), if speed == 1.0 { "#444" } else { "#e4e4e4" });
        let rule = Line::new().set("x1", x).set("x2", x).set("y1", 2.0 * LINE).set("y2", height - 1.5 * LINE);
        document =
            document.add(rule.set("stroke", colour)).add(text(format!("{speed}×"), x, height - LINE / 2.0, "middle"));
    }

    let mut y = 0.0;
    for bars in devices {
        let title = format!("{}: speed over the fastest peer, by the geometric mean of each band", bars[0].device);
        document = document.add(text(title, 8.0, y + 1.5 * LINE, "start").set("font-weight", "bold"));
        y += 2.0 * LINE;
        for Bar { band, speeds, .. } in bars {
            let speed = geometric_mean(speeds);
            let (start, end) = (across(speed.min(1.0)), across(speed.max(1.0)));
            let bar =
                Rectangle::new().set("x", start).set("y", y + 3.0).set("width", end - start).set("height", LINE - 6.0);
            document = document
                .add(text(band, LEFT - 8.0, y + 13.0, "end"))
                .add(bar.set("fill", if speed < 1.0 { "#c8553d" } else { "#2a6f97" }))
                .add(text(format!("{speed:.*}×", if speed < 2.0 { 2 } else { 1 }), end + 6.0, y + 13.0, "start"));
            y += LINE;
        }
    }
    document
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bar_shows_its_mean_and_its_name_as_text() {
        let picture = draw(&[Bar { band: "<b>&".into(), device: "card".into(), speeds: vec![2.0, 18.0] }]).to_string();
        assert!(picture.contains("6.0×") && picture.contains("&lt;b&gt;&amp;"), "{picture}");
    }
}
