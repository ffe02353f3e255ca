//! A path as CSV. No line that could be a waypoint is passed over.

use crate::text::quoted;

use super::cells::{SEPARATORS, cells, check_marks, number};
use super::{Headings, Row, Table};

struct Header {
    line: usize,
    separator: char,
    cells: Vec<String>,
}

type Line = (usize, Vec<String>);

pub fn read(text: &str, headings: &Headings) -> Result<Table, String> {
    let text = text.replace("\r\n", "\n");
    let lines = || (1..).zip(text.split(['\n', '\r']).map(|line| line.trim_start_matches('\u{FEFF}')));
    let header = find_header(lines(), headings)?;
    let rows: Vec<Line> = lines()
        .skip(header.line)
        .filter(|(_, text)| !is_comment(text))
        .map(|(line, text)| (line, cells(text, header.separator)))
        .filter(|(_, cells)| !cells.is_empty() && *cells != header.cells)
        .collect();
    if let Some((line, cells)) = rows.iter().find(|(_, cells)| cells.len() > header.cells.len()) {
        let advice =
            if header.separator == ',' { "; with decimal commas, put semicolons between cells" } else { "" };
        let (found, expected) = (cells.len(), header.cells.len());
        return Err(format!("line {line} has {found} cells, but the header has {expected}{advice}"));
    }
    let columns = columns_to_read(&header, &rows, headings)?;
    let read_row = |(line, cells): &Line| {
        let value = |&column: &usize| value(cell(cells, column), &header.cells[column], headings);
        let values = columns.iter().map(value).collect::<Result<_, _>>();
        Ok(Row {
            place: format!("line {line}"),
            values: values.map_err(|cause| format!("line {line}: {cause}"))?,
            derivatives: Vec::new(),
        })
    };
    let table = Table {
        headings: columns.iter().map(|&column| header.cells[column].clone()).collect(),
        rows: rows.iter().map(read_row).collect::<Result<_, String>>()?,
        ..Table::default()
    };
    let numbers =
        rows.iter().flat_map(|(line, cells)| columns.iter().map(|&column| (*line, cell(cells, column))));
    check_marks(numbers, header.separator).map(|()| table)
}

/// The blank tells it from a row that starts with a spreadsheet's error, such as `#REF!`.
fn is_comment(line: &str) -> bool {
    line.split_whitespace().next() == Some("#")
}

fn cell(cells: &[String], column: usize) -> &str {
    cells.get(column).map_or("", String::as_str)
}

fn value(cell: &str, heading: &str, headings: &Headings) -> Result<f64, String> {
    number(cell).ok_or_else(|| match cell {
        _ if !headings.is_known(heading) => {
            format!(
                "expected a number for {}; pass over the column with --skip-column",
                quoted(heading.as_bytes())
            )
        }
        "" => format!("no value for {}; fill in the cell", quoted(heading.as_bytes())),
        _ => {
            format!("expected a number for {}, found {}", quoted(heading.as_bytes()), quoted(cell.as_bytes()))
        }
    })
}

/// Of the lines before the first row of numbers, the last that names the most joints. Titles come before it.
/// A comment is the header only if no other line names one.
fn find_header<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    headings: &Headings,
) -> Result<Header, String> {
    let mut best: Option<((bool, usize), Header)> = None;
    let mut numbers = String::from("the end");
    for (line, text) in lines {
        // NumPy writes its header as a comment.
        let splits = SEPARATORS.map(|separator| (separator, cells(text.trim_start_matches('#'), separator)));
        let fewest = if best.is_some() { 1 } else { 2 };
        if !is_comment(text) && splits.iter().any(|(separator, cells)| is_numbers(cells, *separator, fewest))
        {
            numbers = format!("the numbers of line {line}");
            break;
        }
        for (separator, cells) in splits.into_iter().rev() {
            let known = cells.iter().filter(|cell| headings.is_known(cell)).count();
            // Only a true header has no other words between its spaces.
            let is_header = known > 0 && (separator != ' ' || 2 * known > cells.len());
            let rank = (
                !text.trim_start().starts_with('#') && cells.iter().any(|cell| headings.is_joint(cell)),
                known,
            );
            if is_header && best.as_ref().is_none_or(|best| rank >= best.0) {
                best = Some((rank, Header { line, separator, cells }));
            }
        }
    }
    let advice =
        || format!("no line before {numbers} names a joint; add a header such as `{}`", headings.example());
    best.map(|(_, header)| header).ok_or_else(advice)
}

/// Whether numbers are most of the filled cells, so that a label does not hide a waypoint.
/// Between spaces all must be, since a title has those too.
fn is_numbers(cells: &[String], separator: char, fewest: usize) -> bool {
    let numbers = cells.iter().filter(|cell| number(cell).is_some()).count();
    let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
    numbers >= fewest && if separator == ' ' { numbers == filled } else { 2 * numbers > filled }
}

/// A column without a heading must be empty, or count the rows as pandas and R do. Remarks are skipped.
fn columns_to_read(header: &Header, rows: &[Line], headings: &Headings) -> Result<Vec<usize>, String> {
    // In one pass over the cells, since rows may be far shorter than the header.
    let (mut has_values, mut has_numbers) =
        (vec![false; header.cells.len()], vec![false; header.cells.len()]);
    for (column, cell) in rows.iter().flat_map(|(_, cells)| cells.iter().enumerate()) {
        has_values[column] |= !cell.is_empty();
        has_numbers[column] |= cell.starts_with(|first: char| !first.is_alphabetic());
    }
    let (named, unnamed): (Vec<_>, Vec<_>) =
        (0..header.cells.len()).partition(|&it| !header.cells[it].is_empty());
    let counts_from =
        |first: usize| rows.iter().zip(first..).all(|(row, count)| row.1[0].parse() == Ok(count));
    for column in unnamed {
        if has_values[column] && !(column == 0 && (counts_from(0) || counts_from(1))) {
            return Err(format!("line {}: column {} has values but no heading", header.line, column + 1));
        }
    }
    let is_remarks = |column: usize| !has_numbers[column] && !headings.is_known(&header.cells[column]);
    Ok(named.into_iter().filter(|&it| !headings.is_skipped(&header.cells[it]) && !is_remarks(it)).collect())
}
