"""A spreadsheet to read."""

import zipfile
from xml.sax.saxutils import quoteattr


def workbook(path, formats=(), settings="", **sheets):
    """The least that is an xlsx. Each sheet is rows of texts and numbers; bytes are a cell's XML.

    `formats` are those of styles 1 and on: each a code, or the number of a built-in one. `settings` are XML.
    """
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    with zipfile.ZipFile(path, "w") as book:
        listed = "".join(f'<sheet name="{name}" sheetId="1" r:id="{name}"/>' for name in sheets)
        contents = f"<sheets>{listed}</sheets>{settings}"
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{office}">{contents}</workbook>')
        parts = (
            f'<Relationship Id="{name}" Type="{office}/worksheet" Target="worksheets/{name}.xml"/>'
            for name in sheets
        )
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{''.join(parts)}</Relationships>")
        main = f'<Relationship Id="a" Type="{office}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"<Relationships>{main}</Relationships>")
        ids = {code: code if type(code) is int else 164 + at for at, code in enumerate([0, *formats])}
        codes = (f'<numFmt numFmtId="{id}" formatCode={quoteattr(c)}/>' for c, id in ids.items() if c != id)
        styles = "".join(f'<xf numFmtId="{id}"/>' for id in ids.values())
        book.writestr(
            "xl/styles.xml",
            f"<styleSheet><numFmts>{''.join(codes)}</numFmts><cellXfs>{styles}</cellXfs></styleSheet>",
        )
        for name, rows in sheets.items():
            cell = {
                str: '<c t="inlineStr"><is><t>{}</t></is></c>',
                int: "<c><v>{}</v></c>",
                float: "<c><v>{}</v></c>",
            }
            written = [
                [one.decode() if type(one) is bytes else cell[type(one)].format(one) for one in row]
                for row in rows
            ]
            cells = "".join(f"<row>{''.join(row)}</row>" for row in written)
            book.writestr(
                f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{cells}</sheetData></worksheet>"
            )


def open_document(path, sheets):
    """The least that is an ods. `sheets` gives each name the XML of its rows."""
    tables = (
        f"<table:table table:name={quoteattr(name)}>{rows}</table:table>" for name, rows in sheets.items()
    )
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f"<office:spreadsheet>{''.join(tables)}</office:spreadsheet>")
