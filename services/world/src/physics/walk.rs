//! Walking: a pure function of how a player stands, what they want, and the colliders.

use glam::Vec3;
use rapier3d::control::{CharacterLength, KinematicCharacterController};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::{Capsule, Pose, QueryFilter, QueryPipeline, Ray, RigidBodyHandle, Shape};
use tintype_kernel::{RowId, Tick};

use super::Walker;
use super::chunk::Chunk;
use super::outline::Outline;
use super::owner::Owner;

const DT: f32 = 1.0 / Tick::RATE as f32;

/// Stronger than the world's, as jumps feel floaty otherwise.
const GRAVITY: f32 = 18.0;

/// Enough to rise 1.25 m.
const JUMP_SPEED: f32 = 6.85;

const FALL_SPEED: f32 = 40.0;

/// One who should be falling this fast, and gets no lower, is wedged.
const WEDGED_SPEED: f32 = 8.0;

/// How long after walking off an edge a jump still works.
const GRACE_TICKS: u32 = 6;

const STEP_HEIGHT: f32 = 0.4;

/// How far above the feet a ledge can be caught at the top of a jump, which makes 1.7 m in all.
const CLIMB_HEIGHT: f32 = 0.45;

/// The top of a jump lasts until the fall is this fast.
const CLIMB_FALL_SPEED: f32 = 2.5;

const STEEPEST_DEGREES: f32 = 50.0;

/// The upward part of the normal of the steepest slope.
const STEEPEST_UP: f32 = 0.642;

/// The gap that is kept between the body and everything else.
const SKIN: f32 = 0.01;

/// How far the body floats above its feet. At the skin's distance, level walking would graze the
/// ground, and be deflected by the noise in that contact.
const HOVER: f32 = 2.0 * SKIN;

/// How many things rapier's controller meets in one move before it gives up.
const CONTROLLER_TRIES: usize = 20;

/// How fast the ground stops a drift, in m/s².
const BRAKING: f32 = 40.0;
const PUSH_SPEED: f32 = 2.0;
const PUSH_FORCE: f32 = 1500.0;
/// That force cannot slide what weighs more, in kg, so it is stepped onto instead.
const UNPUSHABLE: f32 = 250.0;

/// How fast a buried player is eased out, in m/s.
const ESCAPE_SPEED: f32 = 8.0;

/// A push on a dynamic body.
pub(super) struct Shove {
    pub body: RigidBodyHandle,
    /// Level, and as long as the share of the walk that goes into the body.
    way: Vec3,
}

impl Shove {
    pub(super) fn impulse(&self, mass: f32, velocity: Vec3) -> Vec3 {
        let (direction, share) = self.way.normalize_and_length();
        let lacking = (PUSH_SPEED * share - velocity.dot(direction)).max(0.0);
        direction * (lacking * mass).min(PUSH_FORCE * DT)
    }
}

pub(super) struct Stride {
    pub walker: Walker,
    pub shoves: Vec<Shove>,
    pub bumped: Option<RowId>,
}

pub(super) fn capsule() -> Capsule {
    Capsule::new_y(Walker::HEIGHT / 2.0 - Walker::RADIUS - HOVER, Walker::RADIUS)
}

/// The capsule's pose.
pub(super) fn center(feet: Vec3) -> Pose {
    Pose::from_translation(feet + Vec3::Y * Walker::HEIGHT / 2.0)
}

pub(super) fn stride(world: QueryPipeline, walker: Walker, heading: Vec3, jump: bool) -> Stride {
    let Walker { position, mut rise, mut grounded, mut grace_ticks, .. } = walker;
    let buried =
        || is_buried(world, position).then(|| nearest_free_place(world, position)).flatten();
    if let Some(escape) = walker.escape.or_else(buried) {
        let position = position.move_towards(escape, ESCAPE_SPEED * DT);
        let escape = (position != escape).then_some(escape);
        return Stride {
            walker: Walker { position, escape, ..Walker::default() },
            shoves: Vec::new(),
            bumped: None,
        };
    }

    // A player who has just arrived may stand on the ground without knowing it yet.
    grounded = grounded || rise == 0.0 && ground_below(world, position, 2.0 * SKIN).is_some();
    if jump && (grounded || grace_ticks > 0) {
        (rise, grounded, grace_ticks) = (JUMP_SPEED, false, 0);
    }
    // The controller stalls if it is pushed into the ground, so gravity waits until there is none.
    rise = if grounded { 0.0 } else { (rise - GRAVITY * DT).max(-FALL_SPEED) };

    let wish = (heading * Walker::SPEED + walker.drift + Vec3::Y * rise) * DT;
    let Slide { mut position, shoves, normals, bumped } = slide(world, position, wish);
    if normals.iter().any(|normal| normal.y < -STEEPEST_UP) {
        rise = rise.min(-f32::EPSILON);
    }
    let drifted = ((position - walker.position) / DT - heading * Walker::SPEED).dot(walker.drift);
    // Only what stands in its way stops a drift.
    let is_stopped = drifted < walker.drift.length_squared() / 2.0
        && normals.iter().any(|normal| normal.dot(walker.drift.normalize_or_zero()) < -0.1);
    let drift = match (is_stopped, grounded) {
        (true, _) => Vec3::ZERO,
        (false, true) => walker.drift.move_towards(Vec3::ZERO, BRAKING * DT),
        (false, false) => walker.drift,
    };
    let progress = |place: Vec3| (place - walker.position).dot(heading);
    let pushes = shoves.iter().any(|shove| world.bodies[shove.body].mass() < UNPUSHABLE);
    if grounded && !pushes && progress(position) < 0.99 * wish.dot(heading) {
        let stepped = step_up(world, walker.position, wish, STEP_HEIGHT);
        position =
            stepped.filter(|&up| progress(up) > progress(position) + 1e-3).unwrap_or(position);
    }
    let is_at_apex = !grounded && grace_ticks == 0 && (-CLIMB_FALL_SPEED..=0.0).contains(&rise);
    if is_at_apex
        && !pushes
        && progress(position) < 0.5 * wish.dot(heading)
        && let Some(height) = ledge_ahead(world, position, heading)
    {
        rise = (2.0 * GRAVITY * (height + STEP_HEIGHT / 4.0)).sqrt();
    }

    // On the ground, the feet follow it down slopes and stairs.
    let reach = if grounded { STEP_HEIGHT / 2.0 } else { 2.0 * SKIN };
    let footing = if rise <= 0.0 { ground_below(world, position, reach) } else { None };
    let gets_lower = |from: Vec3, to: Vec3| from.y - to.y > SKIN / 4.0;
    let is_wedged = || {
        rise <= -WEDGED_SPEED
            && !gets_lower(walker.position, position)
            && !gets_lower(
                position,
                slide(world, position, Vec3::NEG_Y * WEDGED_SPEED * DT).position,
            )
    };
    let walker = match footing {
        Some(Footing { feet, .. }) => {
            Walker { position: feet, grounded: true, grace_ticks: GRACE_TICKS, ..Walker::default() }
        }
        // Between steep faces there is no ground, but one can jump out.
        None if is_wedged() => {
            Walker { position, rise: -WEDGED_SPEED, grace_ticks: GRACE_TICKS, ..Walker::default() }
        }
        None => Walker {
            position,
            rise,
            grace_ticks: grace_ticks.saturating_sub(1),
            ..Walker::default()
        },
    };
    Stride { walker: Walker { drift, ..walker }, shoves, bumped }
}

/// Moves with no gravity, as far as there is room.
pub(super) fn glide(world: QueryPipeline, feet: Vec3, wish: Vec3) -> Stride {
    let position = slide(world, feet, wish).position;
    let grounded = ground_below(world, position, 2.0 * SKIN).is_some();
    Stride {
        walker: Walker { position, grounded, ..Walker::default() },
        shoves: Vec::new(),
        bumped: None,
    }
}

/// What is right under the feet, or no more than a gap below.
pub(super) fn support(world: QueryPipeline, feet: Vec3, gap: f32) -> Option<RowId> {
    let (collider, _) =
        world.cast_shape(&center(feet), Vec3::NEG_Y, &capsule(), sweep(SKIN + HOVER + gap))?;
    Some(Owner::of(&world.colliders[collider]).object)
}

/// What reaches into the body.
pub(super) fn touching(world: QueryPipeline, feet: Vec3) -> Vec<RowId> {
    let capsule = capsule();
    world
        .intersect_shape(center(feet), &capsule)
        .map(|(_, collider)| Owner::of(collider).object)
        .collect()
}

/// Where a move ends, if it meets anything.
pub(super) fn stopped(world: QueryPipeline, feet: Vec3, wish: Vec3) -> Option<Vec3> {
    let slide = slide(world, feet, wish);
    (!slide.normals.is_empty()).then_some(slide.position)
}

struct Slide {
    position: Vec3,
    shoves: Vec<Shove>,
    /// Of all that was met.
    normals: Vec<Vec3>,
    bumped: Option<RowId>,
}

/// Moves as far as possible, along whatever is in the way.
fn slide(world: QueryPipeline, feet: Vec3, wish: Vec3) -> Slide {
    let mut slide = control(world, feet, wish);
    // At the skin's distance, the controller may meet one wall again and again until it gives up. So the rest of
    // the way is then made along that wall, from a little further off.
    if let [.., before, wall] = slide.normals[..]
        && slide.normals.len() >= CONTROLLER_TRIES
        && wall.dot(before) > 0.999
        && wall.y.abs() < 0.01
    {
        let left = (feet + wish - slide.position).reject_from_normalized(wall);
        let rest = control(world, slide.position + wall * SKIN / 10.0, left);
        slide.position = rest.position;
        slide.normals.extend(rest.normals);
    }
    slide
}

fn control(world: QueryPipeline, feet: Vec3, wish: Vec3) -> Slide {
    let mut slide = Slide { position: feet, shoves: Vec::new(), normals: Vec::new(), bumped: None };
    if wish == Vec3::ZERO {
        return slide;
    }
    // The controller's own stepping stalls at some heights, as a capsule meets a step with its curve.
    let controller = KinematicCharacterController {
        offset: CharacterLength::Absolute(SKIN),
        autostep: None,
        max_slope_climb_angle: STEEPEST_DEGREES.to_radians(),
        min_slope_slide_angle: STEEPEST_DEGREES.to_radians(),
        snap_to_ground: None,
        ..Default::default()
    };
    let heading = wish.with_y(0.0).normalize_or_zero();
    let shape: &dyn Shape =
        if needs_contacts(world, feet, wish) { &capsule() } else { &Outline(capsule()) };
    let moved = controller.move_shape(DT, &world, shape, &center(feet), wish, |collision| {
        let normal = collision.hit.normal1;
        slide.normals.push(normal);
        let into = -normal.with_y(0.0).normalize_or_zero();
        if normal.y >= STEEPEST_UP || heading.dot(into) <= 0.01 {
            return;
        }
        let collider = &world.colliders[collision.handle];
        slide.bumped.get_or_insert(Owner::of(collider).object);
        if let Some(body) = collider.parent().filter(|&body| world.bodies[body].is_dynamic())
            && slide.shoves.iter().all(|shove| shove.body != body)
        {
            slide.shoves.push(Shove { body, way: into * heading.dot(into) });
        }
    });
    Slide { position: feet + moved.translation, ..slide }
}

/// Whether the controller could meet a kinematic body, or would take a move for standing still.
fn needs_contacts(world: QueryPipeline, feet: Vec3, wish: Vec3) -> bool {
    let reach = capsule().compute_aabb(&center(feet)).loosened(2.0 * wish.length() + 0.2);
    // It would hold one who jumps to the head of the double that they stand on.
    let near = world.intersect_aabb_conservative(reach).map(|(_, collider)| collider);
    let mut bodies = near.filter(|it| Owner::of(it) != Owner::NONE).filter_map(|it| it.parent());
    wish.length() < SKIN / 100.0 || bodies.any(|body| world.bodies[body].is_kinematic())
}

/// Where going up, along and down again ends, if that is on ground no more than `height` higher.
fn step_up(world: QueryPipeline, feet: Vec3, wish: Vec3, height: f32) -> Option<Vec3> {
    let ceiling = world.cast_shape(&center(feet), Vec3::Y, &capsule(), sweep(height + SKIN));
    let lift = ceiling.map_or(height, |(_, hit)| (hit.time_of_impact - SKIN).max(0.0));
    let footing = ground_below(world, slide(world, feet + Vec3::Y * lift, wish).position, lift)?;
    (footing.contact_height - feet.y <= height + SKIN).then_some(footing.feet)
}

/// How much higher the feet must get to stand on a ledge that is in the way and within reach.
fn ledge_ahead(world: QueryPipeline, feet: Vec3, heading: Vec3) -> Option<f32> {
    let top = step_up(world, feet, heading * Walker::RADIUS, CLIMB_HEIGHT)? - feet;
    (top.y > SKIN && top.dot(heading) > Walker::RADIUS / 2.0).then_some(top.y)
}

fn sweep(distance: f32) -> ShapeCastOptions {
    ShapeCastOptions {
        max_time_of_impact: distance,
        stop_at_penetration: false,
        compute_impact_geometry_on_penetration: true,
        ..Default::default()
    }
}

/// A place to stand.
struct Footing {
    feet: Vec3,
    /// On an edge, this is above the feet.
    contact_height: f32,
}

/// The ground that can be stood on, if it is within `reach` below the feet.
fn ground_below(world: QueryPipeline, feet: Vec3, reach: f32) -> Option<Footing> {
    let (_, hit) =
        world.cast_shape(&center(feet), Vec3::NEG_Y, &capsule(), sweep(reach + HOVER))?;
    // On the edge of a step the contact is steep, though the step is not. Look just past the edge.
    let tread_is_level = || {
        let above =
            hit.witness1 - hit.normal1.with_y(0.0).normalize_or_zero() * 0.02 + Vec3::Y * 0.05;
        let tread = world.cast_ray_and_get_normal(&Ray::new(above, Vec3::NEG_Y), 0.1, false);
        hit.normal1.y > 0.05 && tread.is_some_and(|(_, tread)| tread.normal.y >= STEEPEST_UP)
    };
    // The cast is only so exact. Without some slack, one who stands still would tremble.
    let drop = Some(hit.time_of_impact - HOVER).filter(|drop| drop.abs() >= SKIN / 4.0);
    let footing =
        Footing { feet: feet - Vec3::Y * drop.unwrap_or(0.0), contact_height: hit.witness1.y };
    (hit.normal1.y >= STEEPEST_UP || tread_is_level()).then_some(footing)
}

/// Whether a fixed or driven surface runs through the body, or a solid is all around it.
fn is_buried(world: QueryPipeline, feet: Vec3) -> bool {
    let core = Capsule { radius: Walker::RADIUS - SKIN, ..capsule() };
    let fixed = world
        .with_filter(QueryFilter { flags: QueryFilter::exclude_dynamic().flags, ..world.filter });
    fixed.intersect_shape(center(feet), &core).next().is_some()
        || [1.0, -1.0].into_iter().all(|up| is_behind_mesh(fixed, center(feet).translation, up))
}

/// The nearest place where the body fits. Up is tried first, and counts as nearer than it is.
fn nearest_free_place(world: QueryPipeline, feet: Vec3) -> Option<Vec3> {
    let around =
        (0..8u8).map(|i| glam::Vec2::from_angle(f32::from(i) * std::f32::consts::FRAC_PI_4));
    let around = Vec::from_iter(around.map(|way| Vec3::new(way.x, 0.0, way.y)));
    let ways = || {
        let slanted = around.iter().map(|&way| way + Vec3::Y);
        [Vec3::Y * 2.0]
            .into_iter()
            .chain(around.iter().copied())
            .chain(slanted)
            .chain([Vec3::NEG_Y / 2.0])
    };
    let distances = std::iter::successors(Some(0.02), |distance| Some(distance * 1.2 + 0.01));
    let mut places =
        distances.take_while(|&d| d < 500.0).flat_map(|d| ways().map(move |way| feet + way * d));
    places.find(|&place| {
        let touches = world.intersect_shape(center(place), &capsule()).next().is_some();
        !touches && !is_behind_mesh(world, center(place).translation, 1.0)
    })
}

/// A triangle mesh is hollow to rapier. From inside a solid one, a ray meets a triangle's back.
fn is_behind_mesh(world: QueryPipeline, point: Vec3, up: f32) -> bool {
    let ray = Ray::new(point, Vec3::new(0.013, up, 0.007));
    world.cast_ray_and_get_normal(&ray, f32::MAX, false).is_some_and(|(handle, hit)| {
        let collider = &world.colliders[handle];
        let is_back = collider
            .shape()
            .as_shape::<Chunk>()
            .is_some_and(|chunk| chunk.mesh().is_backface(hit.feature));
        is_back && Owner::of(collider).solid
    })
}
