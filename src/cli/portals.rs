use std::path::PathBuf;

use glam::{DVec3, UVec2};
use rayon::prelude::*;
use serde::Serialize;

use super::{Outcome, frame_count, open_with_camera, output, parse_non_negative, parse_size};
use crate::import::Library;
use crate::level::rounded;
use crate::pops::{Cure, CureFinder, HARMLESS, Pop, Remedy, find_pops};
use crate::render::Renderer;
use crate::world::{Change, Rig, World, frame_times};
use crate::{Error, PortalView, State, files, pictures};

/// Follow a camera's rail and report what the portals hide, and when that changes
#[derive(clap::Args)]
pub struct Portals {
    scene: PathBuf,
    /// [default: the scene's first camera]
    #[arg(long)]
    camera: Option<String>,
    /// How many evenly timed frames to list
    #[arg(long, default_value_t = 2, value_parser = frame_count())]
    frames: u32,
    /// Measure how much of the picture jumps at each change (needs a GPU)
    #[arg(long)]
    pops: bool,
    /// Exit with 1 if a change makes more than this share of the picture jump
    #[arg(long, value_name = "PERCENT", value_parser = parse_non_negative)]
    max_pop: Option<f64>,
    /// Try the cures for each pop, and say what each leaves of it
    #[arg(long)]
    suggest: bool,
    /// Write each pop's two pictures and their difference into this folder
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    /// The size of the pictures that are compared
    #[arg(long, value_name = "WxH", default_value = "640x360", value_parser = parse_size)]
    size: UVec2,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    frames: Vec<Frame>,
    changes: Vec<ChangeReport<'a>>,
}

#[derive(Serialize)]
struct Frame {
    time: f64,
    position: DVec3,
    #[serde(flatten)]
    view: PortalView,
}

#[derive(Serialize)]
struct ChangeReport<'a> {
    time: f64,
    portal: &'a str,
    from: State,
    to: State,
    flicker: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pop_percent: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    objects: Vec<ObjectReport<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cures: Option<Vec<CureReport<'a>>>,
}

#[derive(Serialize)]
struct ObjectReport<'a> {
    name: &'a str,
    percent: f64,
}

#[derive(Serialize)]
struct CureReport<'a> {
    #[serde(flatten)]
    remedy: &'a Remedy,
    pop_percent: f64,
    worst_percent: f64,
    hiding_percent: f64,
}

impl<'a> From<&'a Cure> for CureReport<'a> {
    fn from(cure: &'a Cure) -> Self {
        let [pop_percent, worst_percent, hiding_percent] =
            [cure.percent, cure.worst_percent, 100.0 * cure.hiding].map(rounded);
        Self { remedy: &cure.remedy, pop_percent, worst_percent, hiding_percent }
    }
}

/// A pop, with its cures if they were asked for.
type Finding = (Pop, Vec<Cure>);

impl Portals {
    pub(super) fn run(self) -> Result<Outcome, Error> {
        let (world, library, rig) = open_with_camera(&self.scene, self.camera.as_deref())?;
        let changes = world.space().changes(&rig);
        let findings = (self.pops || self.suggest || self.max_pop.is_some() || self.pictures.is_some())
            .then(|| self.measure(&world, &library, &rig, &changes))
            .transpose()?;
        let report = |change: &Change| {
            let found = findings.iter().flatten().find(|(pop, _)| pop.change == *change);
            let objects = found.iter().flat_map(|(pop, _)| &pop.objects);
            ChangeReport {
                time: rounded(change.time),
                portal: world.name(world.portals[change.portal].node),
                from: change.from,
                to: change.to,
                flicker: change.is_flicker(),
                pop_percent: findings.as_ref().map(|_| found.map_or(0.0, |(pop, _)| rounded(pop.percent))),
                objects: objects.map(|(name, percent)| ObjectReport { name, percent: rounded(*percent) }).collect(),
                cures: self.suggest.then(|| found.iter().flat_map(|(_, cures)| cures).map(Into::into).collect()),
            }
        };
        let changes: Vec<_> = changes.iter().map(report).collect();
        let too_large: Vec<_> = changes
            .iter()
            .filter(|change| self.max_pop.is_some() && change.pop_percent > self.max_pop)
            .map(line)
            .collect();
        if self.json {
            let frame = |time: f64| Frame {
                time,
                position: rig.position(time).map(rounded),
                view: PortalView::new(&world, rig.position(time)),
            };
            let times: Vec<_> = frame_times(rig.camera.duration, self.frames).collect();
            output::json(&Report { frames: times.into_par_iter().map(frame).collect(), changes })?;
        } else {
            output::warnings(&self.scene, &world);
            let start = world.space().sight(rig.position(0.0)).verdicts.into_iter().zip(&world.portals).filter_map(
                |(verdict, portal)| {
                    Some(format!(
                        "{:8.3} s  {}: {}",
                        0.0,
                        world.name(portal.node),
                        world.space().explain(portal, &verdict?)
                    ))
                },
            );
            output::lines(
                start.chain(changes.iter().flat_map(|change| [line(change)].into_iter().chain(details(change)))),
            )?;
        }
        for line in too_large.iter() {
            output::note(format_args!("over --max-pop: {}", line.trim_start()));
        }
        Ok(if too_large.is_empty() { Outcome::Passed } else { Outcome::Failed })
    }

    fn measure(&self, world: &World, library: &Library, rig: &Rig, changes: &[Change]) -> Result<Vec<Finding>, Error> {
        let mut renderer = Renderer::headless()?;
        let pops = output::watching("Finding pops", |progress| {
            find_pops(&mut renderer, world, rig, changes, self.size, progress)
        })?;
        if let Some(folder) = &self.pictures {
            let guard = library.guard(&world.scene, Some(&self.scene));
            let named = pops.iter().flat_map(|pop| {
                let start = format!("{:07.3}s {}", pop.change.time, files::safe_name(&pop.portal));
                pop.pictures
                    .iter()
                    .zip(["shown", "hidden", "difference"].map(|which| folder.join(format!("{start} {which}.png"))))
            });
            named.clone().try_for_each(|(_, file)| guard.check(&file))?;
            files::create_folder(folder)?;
            for (picture, file) in named {
                pictures::save(picture.clone(), &file, &guard)?;
            }
        }
        let mut finder = self
            .suggest
            .then(|| CureFinder::new(&mut renderer, World::new(&world.scene, library), library, rig, self.size));
        let with_cures = |pop: Pop| {
            let is_worth_it = pop.percent >= self.max_pop.map_or(HARMLESS, |most| most.min(HARMLESS));
            let finder = finder.as_mut().filter(|_| is_worth_it && pop.percent > 0.0);
            let cures = finder.map(|finder| output::watching("Trying cures", |progress| finder.cures(&pop, progress)));
            Ok((pop, cures.transpose()?.unwrap_or_default()))
        };
        pops.into_iter().map(with_cures).collect()
    }
}

/// What jumps, and the cures.
fn details(change: &ChangeReport) -> Vec<String> {
    const MOST_OBJECTS: usize = 5;
    let named =
        change.objects.iter().take(MOST_OBJECTS).map(|object| format!("{} {:.2}%", object.name, object.percent));
    let more =
        change.objects.get(MOST_OBJECTS..).filter(|rest| !rest.is_empty()).map(|rest| format!("{} more", rest.len()));
    let objects = (!change.objects.is_empty()).then(|| Vec::from_iter(named.chain(more)).join(", "));
    let cures = change.cures.iter().flatten().map(|CureReport { remedy, pop_percent, worst_percent, hiding_percent }| {
        format!(
            "{remedy}: {pop_percent:.2}% (worst on the rail {worst_percent:.2}%, hides for {hiding_percent:.0}% of it)"
        )
    });
    objects.into_iter().chain(cures).map(|line| format!("{:14}{line}", "")).collect()
}

fn line(change: &ChangeReport) -> String {
    let pop = change.pop_percent.map(|percent| format!(", {percent:.2}% of the picture jumps")).unwrap_or_default();
    let flicker = if change.flicker { ", flicker" } else { "" };
    format!("{:8.3} s  {}: {} to {}{pop}{flicker}", change.time, change.portal, change.from, change.to)
}
