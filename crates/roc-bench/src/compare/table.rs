//! What `compare` prints.

use std::fmt;

use hip_common::Device;

use super::{Band, Target};
use crate::devices;
use crate::measure::{Case, Measurement};

/// One case: a line of the table, or a JSON object.
#[derive(serde::Serialize)]
pub struct Row {
    band: &'static str,
    case: String,
    device: &'static str,
    ours_us: f64,
    peer: Option<String>,
    peer_us: Option<f64>,
    floor_us: f64,
    error: f64,
}

impl Row {
    /// `bandwidth` is in bytes a microsecond.
    pub fn new(band: &'static str, case: &Case, device: Device, measurement: &Measurement, bandwidth: f64) -> Self {
        let (peer, peer_us) = measurement.peer.clone().map(|(name, timing)| (name, timing.us)).unzip();
        Self {
            band,
            case: case.name.clone(),
            device: device.name(),
            ours_us: measurement.ours.us,
            peer,
            peer_us,
            floor_us: measurement.bytes as f64 / bandwidth,
            error: measurement.ours.error,
        }
    }

    /// Our speed in the target's terms, unless that takes an absent peer.
    fn speed(&self, target: Target) -> Option<f64> {
        match target {
            Target::Peer(_) => self.peer_us.map(|peer_us| peer_us / self.ours_us),
            Target::Floor(_) => Some(self.floor_us / self.ours_us),
        }
    }
}

fn line([case, ours, peer_us, speed, floor, error, peer]: [&str; 7]) -> String {
    format!("  {case:46} {ours:>10} {peer_us:>10} {speed:>7} {floor:>6} {error:>8}  {peer}")
}

impl fmt::Display for Row {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let time = |us: f64| format!("{us:.*}", if us < 10.0 { 3 } else { 1 });
        let (peer_us, speed) = self.peer_us.map(|us| (time(us), format!("{:.2}", us / self.ours_us))).unzip();
        out.write_str(&line([
            &self.case,
            &time(self.ours_us),
            peer_us.as_deref().unwrap_or("-"),
            speed.as_deref().unwrap_or("-"),
            &format!("{:.0}%", 100.0 * self.floor_us / self.ours_us),
            &format!("{:.1e}", self.error),
            self.peer.as_deref().unwrap_or("absent"),
        ]))
    }
}

pub fn device_heading(device: Device, bandwidth: f64) -> String {
    format!("{device} ({}) copies at {:.0} GB/s, reads and writes together", devices::describe(device), bandwidth / 1e3)
}

pub fn heading(name: &str, band: Option<&Band>) -> String {
    let columns = line(["case", "ours µs", "peer µs", "× peer", "floor", "error", "peer"]);
    format!("\n{name}{}\n{columns}", band.map(|band| format!(": {}", band.about)).unwrap_or_default())
}

pub fn geometric_mean(speeds: &[f64]) -> f64 {
    (speeds.iter().map(|speed| speed.ln()).sum::<f64>() / speeds.len() as f64).exp()
}

/// A band's figure beside its target, from the rows whose answers were right.
pub fn verdict(band: &Band, device: Device, rows: &[Row]) -> String {
    let target = band.target;
    let speeds: Option<Vec<f64>> = rows.iter().map(|row| row.speed(target)).collect();
    let Some(speeds) = speeds.filter(|speeds| !speeds.is_empty()) else {
        let cause = if rows.is_empty() { "no case was right" } else { "the peer is absent" };
        return format!("unmeasured, since {cause}; target {target}");
    };
    let mean = geometric_mean(&speeds);
    let worst = speeds.iter().copied().fold(f64::INFINITY, f64::min);
    let all = (band.cases)().len();
    let outcome = if device.is_gpu() == band.is_for_cpu() {
        "not judged: the target is for a GPU".into()
    } else if rows.len() < all {
        format!("not judged: {} of {all} cases", rows.len())
    } else if mean < target.value() {
        "MISSED".into()
    } else if worst < target.value() / 2.0 {
        "MISSED: a case is under half the target".into()
    } else {
        String::from("met")
    };
    format!("{} (worst {}); target {target}: {outcome}", target.with(mean), target.with(worst))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::Timing;

    fn verdict_on(peers_us: &[Option<f64>]) -> String {
        let cases = || ["a", "b"].map(|name| Case::new(name, |_| anyhow::bail!("never run"))).into();
        let band = Band { name: "cpu-test", about: "", target: Target::Peer(4.0), cases };
        let row = |(case, peer_us): (&Case, &Option<f64>)| {
            let peer = peer_us.map(|us| ("peer".into(), Timing { us, error: 0.0 }));
            let measurement = Measurement { peer, ..Measurement::new(Timing { us: 1.0, error: 0.0 }, 0.0, 0) };
            Row::new(band.name, case, Device::CPU, &measurement, 1.0)
        };
        verdict(&band, Device::CPU, &cases().iter().zip(peers_us).map(row).collect::<Vec<_>>())
    }

    #[test]
    fn a_band_is_met_only_whole() {
        assert_eq!(verdict_on(&[Some(3.0), Some(12.0)]), "6× peer (worst 3× peer); target 4× peer: met");
        assert!(verdict_on(&[Some(3.0), Some(5.0)]).ends_with("MISSED"));
        assert!(verdict_on(&[Some(1.0), Some(100.0)]).ends_with("under half the target"));
        assert!(verdict_on(&[Some(9.0)]).ends_with("1 of 2 cases"));
        assert!(verdict_on(&[Some(9.0), None]).starts_with("unmeasured"));
    }
}
