use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use glam::{DVec3, Vec3};
use serde::Serialize;
use tintype_kernel::Blobs;
use tintype_replay::text::suggest;
use tintype_services::Pose;
use tintype_services::geometry::{Cutter, Frustum, Keep, Lens};
use tintype_services::mesh::Measures;
use tintype_services::model::{self, Model};
use tintype_tools::destination::Ready;
use tintype_tools::output;
use tintype_tools::product::Product;
use tintype_tools::stderr;

use crate::command_files::CommandFiles;
use crate::desktop::arguments;
use crate::failure::{Failure, Outcome, Status};

#[derive(Args)]
pub(crate) struct Slice {
    /// A .glb or .gltf file
    model: PathBuf,
    /// The frustum's apex, in the model's own coordinates
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    eye: DVec3,
    /// What it looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    target: DVec3,
    /// The horizontal field of view, in degrees
    #[arg(long, value_name = "D", default_value_t = Lens::default().fov, allow_negative_numbers = true)]
    fov: f32,
    /// Width over height
    #[arg(long, value_name = "A", default_value_t = Lens::default().aspect, allow_negative_numbers = true)]
    aspect: f32,
    /// Where the frustum begins
    #[arg(long, value_name = "N", default_value_t = Lens::default().near, allow_negative_numbers = true)]
    near: f32,
    /// Where it ends
    #[arg(long, value_name = "F", default_value_t = Lens::default().far, allow_negative_numbers = true)]
    far: f32,
    /// How to cut: native, whole or manifold
    #[arg(long, value_name = "NAME", default_value = "native", value_parser = cutter)]
    cutter: Cutter,
    /// Write the part that is in the frustum
    #[arg(long, value_name = "A.glb")]
    inside: Option<PathBuf>,
    /// Write the rest
    #[arg(long, value_name = "B.glb")]
    outside: Option<PathBuf>,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Figures {
    ms: f64,
    input: Measures,
    inside: Measures,
    outside: Measures,
}

impl Slice {
    pub(crate) fn run(self) -> Outcome<Status> {
        let Self { fov, aspect, near, far, .. } = self;
        let lens = Lens { fov, aspect, near, far }.check().map_err(Failure::trouble)?;
        let (files, blobs) = (CommandFiles::default(), Blobs::default());
        let model = Model::load(&files, &self.model, &blobs).map_err(Failure::trouble)?;
        for warning in &model.warnings {
            stderr::tell(format_args!("warning: {}: {warning}", self.model.display()));
        }
        let destinations = [
            files.outputs.claim_if_asked(&self.inside, Product::Model)?,
            files.outputs.claim_if_asked(&self.outside, Product::Model)?,
        ];

        let frustum = Frustum {
            eye: arguments::view(self.eye - model.origin, self.target - model.origin)?,
            lens,
        };
        let started = Instant::now();
        let parts =
            self.cutter.split(&model.mesh, &frustum.region(Pose::default(), Vec3::ONE), Keep::Both);
        let [inside, outside] =
            parts.map_err(|error| Failure::in_file(&self.model, error))?.into_meshes(&model.mesh);
        let ms = started.elapsed().as_secs_f64() * 1000.0;

        // Neither is replaced until both are complete.
        let mut ready = Vec::new();
        for (destination, part) in destinations.into_iter().zip([&inside, &outside]) {
            if let Some(destination) = destination {
                let glb = model::to_glb(part, model.origin, &blobs).map_err(Failure::trouble)?;
                ready.push(destination.prepare(&glb)?);
            }
        }
        ready.into_iter().try_for_each(Ready::finish)?;
        let mut input = model.mesh.measure();
        input.triangles = model.triangles;
        let figures = Figures { ms, input, inside: inside.measure(), outside: outside.measure() };
        output::report(&figures, self.json)?;
        Ok(Status::Success)
    }
}

fn cutter(name: &str) -> Result<Cutter, String> {
    let unknown = || suggest(name, Cutter::ALL.iter().map(|cutter| cutter.name()));
    Cutter::from_name(&name.to_lowercase())
        .ok_or_else(unknown)?
        .check()
        .map_err(|error| error.to_string())
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:8}{:>10}{:>16}{:>16}  closed", "", "triangles", "volume", "area")?;
        for (name, part) in
            [("input", self.input), ("inside", self.inside), ("outside", self.outside)]
        {
            let closed = if part.closed { "yes" } else { "no" };
            writeln!(
                f,
                "{name:8}{:>10}{:>16.6}{:>16.6}  {closed}",
                part.triangles, part.volume, part.area
            )?;
        }
        write!(f, "split in {:.2} ms", self.ms)
    }
}
