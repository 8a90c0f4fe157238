//! How notes are written: `C4 . F#4+A4 | Bb3`.

const REST: &str = ".";
const MAX_BEATS: usize = 1024;

/// What is on each beat. Bar lines are only for the reader.
pub(super) fn beats(notes: &str) -> impl Iterator<Item = &str> + Clone {
    notes.split(|c: char| c.is_whitespace() || c == '|').filter(|beat| !beat.is_empty())
}

/// The notes of a beat, which goes round and round, in semitones above middle C.
pub(super) fn chord(notes: &str, beat: u64) -> impl Iterator<Item = f32> {
    let at = beat.checked_rem(beats(notes).count() as u64);
    let chord = at.and_then(|at| beats(notes).nth(at as usize));
    chord.into_iter().flat_map(|chord| chord.split('+')).filter_map(semitones)
}

pub(super) fn check(notes: &str) -> Result<(), String> {
    if !(1..=MAX_BEATS).contains(&beats(notes).count()) {
        return Err(format!("`notes` has from 1 to {MAX_BEATS} beats"));
    }
    let mut all = beats(notes).filter(|&beat| beat != REST).flat_map(|chord| chord.split('+'));
    all.find(|note| semitones(note).is_none()).map_or(Ok(()), |note| {
        Err(match note {
            "" => "a `+` joins two notes, with no space, as in `C4+E4`".into(),
            _ => format!("`{note}` is no note; they go from `C1` to `B7`, as `F#2` or `Bb6`, and a rest is `.`"),
        })
    })
}

fn semitones(note: &str) -> Option<f32> {
    let (letter, sharps, octave) = match *note.to_ascii_lowercase().as_bytes() {
        [letter, octave] => (letter, 0, octave),
        [letter, b'#', octave] => (letter, 1, octave),
        [letter, b'b', octave] => (letter, -1, octave),
        _ => return None,
    };
    let step = b"c.d.ef.g.a.b".iter().position(|&it| it == letter && it != b'.')?;
    let octave = char::from(octave).to_digit(10).filter(|octave| (1..=7).contains(octave))?;
    Some((step as i32 + sharps + 12 * (octave as i32 - 4)) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_go_round_and_a_slip_is_named() {
        let heard = [0, 1, 2, 3, 6].map(|beat| Vec::from_iter(chord("C4 .|f#4+A5\n bb3", beat)));
        assert_eq!(heard, [vec![0.0], vec![], vec![6.0, 21.0], vec![-2.0], vec![6.0, 21.0]]);
        for slip in ["H4", "C", "C9", ".4", "Cé4"] {
            assert!(check(&format!("C4 {slip}")).unwrap_err().contains("is no note"), "{slip}");
        }
        assert!(check("C4 + E4").unwrap_err().contains("no space"));
        assert!(check(" | ").is_err() && check(&"C4 ".repeat(1025)).is_err());
    }
}
