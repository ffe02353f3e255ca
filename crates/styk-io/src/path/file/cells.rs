//! The cells of a line of CSV, and the numbers in them.

/// A space stands for any run of blanks.
pub const SEPARATORS: [char; 5] = [',', ';', '\t', '|', ' '];

/// Each cell without its quotes and the blanks round it. Empty cells at the end are dropped.
///
/// The `csv` crate would split `0, "0,5"` at its second comma, and let a stray quote swallow the next rows.
pub fn cells(line: &str, separator: char) -> Vec<String> {
    let (mut cells, mut cell, mut is_quoted) = (Vec::new(), String::new(), false);
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        let separates = character == separator || separator == ' ' && character.is_whitespace();
        match character {
            '"' if is_quoted && characters.next_if_eq(&'"').is_some() => cell.push('"'),
            '"' if is_quoted || cell.trim().is_empty() => is_quoted = !is_quoted,
            _ if is_quoted || !separates => cell.push(character),
            _ if separator == ' ' && cell.is_empty() => {}
            _ => cells.push(std::mem::take(&mut cell).trim().to_owned()),
        }
    }
    cells.push(cell.trim().to_owned());
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    cells
}

/// A finite number with a decimal point or comma. [`check_marks`] must make sure that it is that.
pub fn number(cell: &str) -> Option<f64> {
    // Spreadsheets put an apostrophe before what might be taken for a formula.
    let plain = cell.trim_start_matches('\'').replace(',', ".").replace(['−', '–'], "-");
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Refuses numbers in which a point or comma may group thousands. It takes them with their lines.
pub fn check_marks<'a>(
    numbers: impl Iterator<Item = (usize, &'a str)> + Clone,
    separator: char,
) -> Result<(), String> {
    let with = |mark: char| numbers.clone().filter(move |(_, cell)| cell.contains(mark));
    if let Some((point, comma)) = with('.').next().zip(with(',').next()) {
        return Err(format!(
            "line {} has `{:.40}` and line {} has `{:.40}`: use one decimal mark, and no thousands separators",
            point.0, point.1, comma.0, comma.1
        ));
    }
    let unusual = if separator == ';' { '.' } else { ',' };
    match with(unusual).next() {
        Some((line, cell)) if with(unusual).all(|(_, cell)| looks_grouped(cell, unusual)) => Err(format!(
            "line {line}: `{cell}` may be a decimal or have a thousands separator: \
             save the file with commas between the cells and decimal points"
        )),
        _ => Ok(()),
    }
}

fn looks_grouped(cell: &str, mark: char) -> bool {
    let (head, tail) =
        cell.trim_start_matches(|c: char| !c.is_ascii_digit()).split_once(mark).unwrap_or_default();
    (1..=3).contains(&head.len()) && !head.starts_with('0') && tail.len() == 3 && tail.parse::<u16>().is_ok()
}
