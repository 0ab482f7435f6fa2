-- Pandoc's filter for the PDF.

local chapter = ""
local site = ""

local function typst(code)
  return pandoc.RawBlock("typst", code)
end

-- Lessons share headings such as "Train", so each is named after its chapter: "lander:train".
local function name_heading(heading)
  if heading.level == 1 then
    chapter = heading.identifier
  elseif heading.identifier ~= "" then
    heading.identifier = chapter .. ":" .. heading.identifier
  else
    local as_on_the_site = pandoc.read("# " .. pandoc.utils.stringify(heading)).blocks[1]
    heading.identifier = chapter .. ":" .. as_on_the_site.identifier
  end
  return heading
end

-- The manual's download buttons are HTML.
local function read_html(block)
  if block.format == "html" then
    return pandoc.read(block.text, "html").blocks
  end
end

-- A link that starts with a slash is to the site, which has no address until it is published.
local function point(link)
  if link.target:sub(1, 1) ~= "/" then
    return nil
  elseif site == "" then
    return link.content .. pandoc.Inlines(" (on the course’s site)")
  end
  link.target = site .. link.target
  return link
end

-- The template lets a column be as wide as its words. Pandoc guesses from the source's dashes.
local function free_columns(tabular)
  tabular.colspecs = tabular.colspecs:map(function(column) return { column[1] } end)
  return tabular
end

-- A label in bold, or a sentence that ends in a colon, stays on the page of what it introduces.
local function keep_with_next(paragraph)
  local words = paragraph.content
  local is_label = #words == 1 and words[1].t == "Strong"
  if is_label or pandoc.utils.stringify(words):sub(-1) == ":" then
    return { typst("#lead-in["), paragraph, typst("]") }
  end
end

return {
  { Meta = function(meta) site = pandoc.utils.stringify(meta.site) end },
  { Header = name_heading, RawBlock = read_html },
  { Link = point, Table = free_columns, Para = keep_with_next },
}
