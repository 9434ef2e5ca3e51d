//! Where an object is in the world, by Unity's conventions.

use super::Part;

pub(super) const RECT_TRANSFORM: i64 = 224;

type Vector = [f64; 3];
/// `x, y, z, w`.
type Quaternion = [f64; 4];

/// How far the saved files settle an object's world values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Saved,
    /// It is on a Canvas that Unity fits to the screen.
    ScreenSpace,
    /// It hangs from a model or prefab that was not read.
    UnderUnread,
}

#[derive(Clone, Debug)]
pub struct Placement {
    /// In the world.
    pub position: Vector,
    pub local_scale: Vector,
    pub certainty: Certainty,
    rotation: Quaternion,
    /// Its own axes in the world, scaled. Unlike a scale and a rotation, these can hold a skew.
    axes: [Vector; 3],
    /// A RectTransform's corner and size along x and along y.
    rect: Option<[(f64, f64); 2]>,
}

const WORLD: Placement = Placement {
    position: [0.0; 3],
    local_scale: [1.0; 3],
    certainty: Certainty::Saved,
    rotation: [0.0, 0.0, 0.0, 1.0],
    axes: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
    rect: None,
};

fn read<const N: usize>(transform: Part<'_>, field: &str, mut values: [f64; N]) -> [f64; N] {
    const AXES: [&str; 4] = ["x", "y", "z", "w"];
    let saved = transform.body.get(field);
    for (value, axis) in values.iter_mut().zip(AXES) {
        *value = saved.get(axis).number().unwrap_or(*value);
    }
    for change in transform.overrides() {
        let path = change.property_path.text();
        let changed = path.strip_prefix(field).and_then(|rest| rest.strip_prefix('.'));
        if let Some((value, _)) = values.iter_mut().zip(AXES).find(|(_, axis)| Some(*axis) == changed) {
            *value = change.value.number().unwrap_or(*value);
        }
    }
    values
}

impl Placement {
    pub(super) fn of(transform: Part<'_>, parent: Option<&Self>, certainty: Certainty) -> Self {
        let parent = parent.unwrap_or(&WORLD);
        let [mut x, mut y, z] = read(transform, "m_LocalPosition", WORLD.position);
        let rotation = normalise(read(transform, "m_LocalRotation", WORLD.rotation));
        let local_scale = read(transform, "m_LocalScale", WORLD.local_scale);

        // A RectTransform's saved x and y are stale or zero: Unity derives them from its anchors.
        let mut rect = None;
        if transform.record.class_id == RECT_TRANSFORM {
            let [horizontal, vertical] = anchor(transform, parent.rect.unwrap_or_default());
            (x, y) = (horizontal.0, vertical.0);
            rect = Some([horizontal.1, vertical.1]);
        }

        let [scale_x, scale_y, scale_z] = local_scale;
        let scaled_axes = [[scale_x, 0.0, 0.0], [0.0, scale_y, 0.0], [0.0, 0.0, scale_z]];
        Self {
            position: add(parent.position, parent.direction([x, y, z])),
            local_scale,
            certainty: certainty.max(parent.certainty),
            rotation: multiply(parent.rotation, mirror(rotation, parent.local_scale)),
            axes: scaled_axes.map(|axis| parent.direction(rotate(rotation, axis))),
            rect,
        }
    }

    fn direction(&self, local: Vector) -> Vector {
        self.axes.iter().zip(local).map(|(axis, length)| axis.map(|part| part * length)).fold([0.0; 3], add)
    }

    /// The world rotation in degrees from 0 to 360, applied about z, then x, then y.
    pub fn euler_angles(&self) -> Vector {
        let [x, y, z, w] = self.rotation;
        let sine = (2.0 * (w * x - y * z)).clamp(-1.0, 1.0);
        let radians = if sine.abs() > 0.999_999_9 {
            // Straight up or down, y and z turn about one axis, and Unity gives it all to y.
            [sine.signum().asin(), 2.0 * y.atan2(w), 0.0]
        } else {
            [
                sine.asin(),
                (2.0 * (x * z + w * y)).atan2(1.0 - 2.0 * (x * x + y * y)),
                (2.0 * (x * y + w * z)).atan2(1.0 - 2.0 * (x * x + z * z)),
            ]
        };
        // Saved rotations have seven digits, so further ones are noise.
        radians.map(|angle| ((angle.to_degrees() * 1e4).round() / 1e4).rem_euclid(360.0))
    }
}

/// Along x and along y: the local position, then the corner and size of the object's own rectangle.
fn anchor(transform: Part<'_>, parent_rect: [(f64, f64); 2]) -> [(f64, (f64, f64)); 2] {
    let [min, max, offset, size_delta, pivot] =
        ["m_AnchorMin", "m_AnchorMax", "m_AnchoredPosition", "m_SizeDelta", "m_Pivot"]
            .map(|field| read(transform, field, [0.0; 2]));
    let along = |pick: fn([f64; 2]) -> f64, (parent_corner, parent_size): (f64, f64)| {
        let stretch = parent_size * (pick(max) - pick(min));
        let size = stretch + pick(size_delta);
        let position = parent_corner + parent_size * pick(min) + stretch * pick(pivot) + pick(offset);
        (position, (-size * pick(pivot), size))
    };
    let [horizontal, vertical] = parent_rect;
    [along(|[x, _]| x, horizontal), along(|[_, y]| y, vertical)]
}

fn add([ax, ay, az]: Vector, [bx, by, bz]: Vector) -> Vector {
    [ax + bx, ay + by, az + bz]
}

fn normalise(rotation: Quaternion) -> Quaternion {
    let length = rotation.iter().map(|part| part * part).sum::<f64>().sqrt();
    if length.is_normal() { rotation.map(|part| part / length) } else { WORLD.rotation }
}

/// A rotation as it appears under a parent with a negative scale.
fn mirror([x, y, z, w]: Quaternion, parent_scale: Vector) -> Quaternion {
    let [sign_x, sign_y, sign_z] = parent_scale.map(|scale| if scale < 0.0 { -1.0 } else { 1.0 });
    [x * sign_y * sign_z, y * sign_x * sign_z, z * sign_x * sign_y, w]
}

fn multiply([ax, ay, az, aw]: Quaternion, [bx, by, bz, bw]: Quaternion) -> Quaternion {
    [
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ]
}

fn rotate(rotation: Quaternion, [x, y, z]: Vector) -> Vector {
    let [rx, ry, rz, rw] = rotation;
    let [x, y, z, _] = multiply(multiply(rotation, [x, y, z, 0.0]), [-rx, -ry, -rz, rw]);
    [x, y, z]
}
