// The rulebook's design. All that the designer wrote comes in as data, so none of it is ever read as Typst.
#let book = json("book.json")
#let ink = book.colours.pairs().map(((name, value)) => (name, rgb(value))).to-dict()
#let margin = book.page.margin * 1mm
#let column = ((book.page.width - 2 * book.page.margin + book.gutter) / book.columns - book.gutter) * 1mm
#let tallest = (book.page.height - 2 * book.page.margin) * 0.8mm

#set text(font: book.font, stretch: 75%, size: 10pt, fill: ink.ink, hyphenate: false, number-type: "lining")
#set par(justify: true, leading: 0.52em, spacing: 0.85em)
#set columns(gutter: book.gutter * 1mm)
#set page(
  width: book.page.width * 1mm,
  height: book.page.height * 1mm,
  margin: (x: margin, top: margin, bottom: margin + 2mm),
  columns: book.columns,
  footer: context {
    set text(size: 8pt, fill: ink.quiet)
    let folio = text(weight: "bold", fill: ink.ink, counter(page).display())
    [#book.footer #h(1fr) #folio]
  },
)
#set list(marker: ([•], [–]), indent: 1mm, body-indent: 1.6mm, spacing: 0.6em)
#set enum(indent: 1mm, body-indent: 1.6mm, spacing: 0.6em)

#let anchor(name) = if name != "" [#metadata(none)#label(name)]
#let number(value) = if value != "" { text(weight: "bold", value); h(0.45em) }
#let across(wide, body, may-float: false) = if wide and book.columns > 1 {
  place(auto, scope: "parent", float: true, clearance: 4mm, block(width: 100%, breakable: false, align(start, body)))
} else {
  // A tall figure sinks to the foot of a column, so that the text leaves no gap before it.
  let whole = block(width: 100%, breakable: false, spacing: 3.5mm, body)
  context if may-float and measure(whole, width: column).height > 90mm {
    place(bottom, float: true, clearance: 4mm, align(start + top, whole))
  } else { whole }
}

#let words(parts) = for part in parts {
  if type(part) == str { part }
  else if part.is == "strong" { text(weight: "semibold", words(part.words)) }
  else if part.is == "em" { emph(words(part.words)) }
  else if part.is == "s" { strike(words(part.words)) }
  else if part.is == "code" { highlight(fill: ink.stripe, extent: 1pt, words(part.words)) }
  else if part.is == "break" { linebreak() }
  else if part.is == "icon" { box(image(part.file, height: 6.5mm), baseline: 2mm, inset: (x: 0.3mm)) }
  else if part.is == "see" { link(label(part.label), words(part.words)) }
  else if part.is == "link" { link(part.address, underline(words(part.words))) }
}

#let title-of(part) = {
  set par(justify: false)
  set text(font: book.title_font)
  let shown = { anchor(part.label); number(part.number); part.title }
  if part.level == 1 {
    block(width: 100%, fill: ink.bar, inset: (x: 2mm, y: 1.9mm), above: 5mm, below: 2.6mm, sticky: true,
      text(size: 12pt, weight: "bold", fill: ink.on_bar, tracking: 0.3pt, upper(shown)))
  } else if part.level == 2 {
    block(width: 100%, stroke: (bottom: 0.8pt + ink.accent), inset: (bottom: 1.3mm), above: 4mm, below: 2mm,
      sticky: true, text(size: 11.5pt, weight: "bold", shown))
  } else {
    block(above: 3.4mm, below: 1.8mm, sticky: true, text(weight: "bold", shown))
  }
}

#let table-of(part) = {
  set text(size: 9pt)
  set par(justify: false)
  let (head, ..rows) = part.rows
  let count = head.len()
  let shown = layout(room => {
    let widths = range(count).map(x => calc.max(..part.rows.map(row => measure(words(row.at(x))).width)))
    let widest = widths.position(width => width == calc.max(..widths))
    let fits = widths.sum() + count * 3.2mm < room.width
    table(
      columns: range(count).map(x => if fits and x == widest { 1fr } else { auto }),
      align: (x, y) => (left: left, center: center, right: right).at(part.aligns.at(x)) + horizon,
      fill: (x, y) => if y == 0 { ink.headings } else if calc.even(y) { ink.stripe },
      stroke: 0.4pt + ink.rule,
      inset: (x: 1.5mm, y: 1.4mm),
      table.header(..head.map(cell => text(weight: "semibold", words(cell)))),
      ..rows.join(default: ()).map(words),
    )
  })
  if count > 8 and rows.len() < 30 { across(true, shown) } else { block(spacing: 3mm, breakable: rows.len() > 8, shown) }
}

#let figure-of(part) = across(part.wide, may-float: part.floats, align(center, {
  layout(room => {
    let picture = image(part.file, width: room.width * part.share)
    if measure(picture).height > tallest * 1.1 { image(part.file, height: tallest) } else { picture }
  })
  if part.caption != "" {
    set par(justify: false)
    block(above: 1.8mm, text(size: 8.5pt, style: "italic", fill: ink.quiet, part.caption))
  }
}))

#let example-of(part) = {
  set text(size: 9pt)
  set par(justify: false)
  let (x, y, width, height) = part.window.map(length => length * 1mm)
  let sheet = book.maps.at(part.board)
  let (sheet-width, sheet-height) = sheet.size.map(length => length * part.scale * 1mm)
  let picture = box(width: width, height: height, clip: true, {
    place(top + left, dx: -x, dy: -y, image(sheet.file, width: sheet-width, height: sheet-height, fit: "stretch"))
    place(top + left, image(part.file, width: width, height: height, fit: "stretch"))
  })
  let lines = ()
  let count = 0
  for caption in part.captions {
    if caption.said { lines.push(grid.cell(colspan: 2, inset: (bottom: 0.7mm), caption.text)); continue }
    count += 1
    let disc = circle(radius: 2mm, inset: 0pt, fill: rgb(caption.ink),
      align(center + horizon, text(size: 7.5pt, weight: "bold", fill: white, str(count))))
    lines.push(box(height: 2mm, move(dy: -0.9mm, disc)))
    lines.push({ if not caption.legal { text(weight: "semibold", "Not allowed. ") }; caption.text })
  }
  let head = block(width: 100%, inset: 2mm, spacing: 0pt, fill: ink.tint, {
    text(size: 10pt, weight: "bold", part.title)
    h(1fr)
    text(fill: ink.quiet, part.heading)
  })
  let body = if lines != () {
    block(width: 100%, inset: (x: 2mm, y: 2.6mm), spacing: 0pt, fill: ink.tint,
      grid(columns: (4mm, 1fr), column-gutter: 1.6mm, row-gutter: 2.4mm, ..lines))
  }
  let top = block(breakable: false, spacing: 0pt, sticky: true, {
    head
    block(width: 100%, spacing: 0pt, fill: ink.tint, align(center, picture))
  })
  if part.wide and count <= 12 { across(true, top + body) } else if part.wide { across(true, top); body }
  else { block(spacing: 3.5mm, breakable: count > 5, top + body) }
}

#let blocks(parts) = for (index, part) in parts.enumerate() {
  let running(body) = if "rtl" in part { set text(dir: rtl); par(body) } else { par(body) }
  if part.is == "heading" { title-of(part) }
  else if part.is == "paragraph" { running(words(part.words)) }
  else if part.is == "case" {
    running({ anchor(part.label); number(part.number); text(weight: "bold", part.lead); words(part.words) })
  } else if part.is == "list" {
    let items = part.items.map(blocks)
    if part.start == none { list(tight: false, ..items) } else { enum(tight: false, start: part.start, ..items) }
  } else if part.is == "note" {
    block(width: 100%, fill: ink.tint, stroke: (left: 2pt + ink.accent), inset: (x: 2.6mm, y: 2.3mm), spacing: 3mm,
      text(size: 9.3pt, blocks(part.blocks)))
  } else if part.is == "verbatim" {
    set par(justify: false)
    block(width: 100%, fill: ink.stripe, inset: 2mm, text(size: 9pt, part.lines.join(linebreak())))
  } else if part.is == "rule" { block(spacing: 3mm, line(length: 100%, stroke: 0.5pt + ink.rule)) }
  else if part.is == "table" { table-of(part) }
  else if part.is == "figure" { figure-of(part) }
  else if part.is == "example" { example-of(part) }
}

#place(top, scope: "parent", float: true, clearance: 5mm, block(
  width: 100%, fill: ink.bar, inset: (x: 6mm, y: 6mm), stroke: (bottom: 3pt + ink.accent), {
    set par(justify: false, spacing: 3mm, leading: 0.25em)
    set text(fill: ink.on_bar)
    par(text(font: book.title_font, size: 28pt, weight: "black", tracking: 0.6pt, upper(book.title)))
    if book.subtitle != "" { par(text(size: 12pt, style: "italic", book.subtitle)) }
  },
))

#if book.contents != () {
  title-of((label: "", number: "", level: 2, title: "Contents"))
  set par(justify: false)
  set text(size: 9.5pt)
  let rows = book.contents.map(entry => {
    set text(weight: if entry.level == 1 { "semibold" } else { "regular" })
    let folio = context str(locate(label(entry.label)).page())
    let indent = (entry.level - 1) * 3mm
    block(above: if entry.level == 1 { 2.1mm } else { 1.5mm }, below: 0pt, inset: (left: indent), link(label(entry.label), {
      if entry.number != "" { box(width: calc.max(8mm, entry.number.len() * 1.7mm), entry.number) }
      entry.title
      box(width: 1fr, inset: (x: 1mm), text(weight: "regular", fill: ink.quiet, repeat(gap: 2pt)[.]))
      folio
    }))
  })
  block(below: 6mm, rows.join())
}

#blocks(book.blocks)
