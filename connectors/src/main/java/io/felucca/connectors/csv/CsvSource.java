package io.felucca.connectors.csv;

import io.felucca.api.FeluccaException;
import io.felucca.api.Field;
import io.felucca.api.SqlState;
import io.felucca.api.Type;
import io.felucca.connectors.cell.CellParser;
import io.felucca.connectors.cell.Evidence;
import io.felucca.connectors.cell.Spelling;
import io.felucca.spi.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A CSV file as a stream's input. Each pass looks at the file afresh, since it may have been saved again. */
public final class CsvSource implements Source {
    /** How much of the top of a file is studied to settle spellings, and to infer types. */
    private static final int CELLS_FOR_SPELLING = 20_000;

    private static final int CELLS_FOR_TYPES = 1_000_000;

    private final TextFile file;
    private final CsvOptions options;
    private final List<Field> declared;
    private final List<Field> fields;

    public CsvSource(Path path, CsvOptions options, List<Field> declared) {
        this.file = new TextFile(path, options.encoding());
        this.options = options;
        this.declared = List.copyOf(declared);
        Layout layout = Survey.layout(file, options, declared);
        this.fields = declared.isEmpty() ? infer(layout) : this.declared;
        declared.forEach(CellParser::requireReadable);
        positions(layout);
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public Reader open() {
        Layout layout = Survey.layout(file, options, Boolean.FALSE.equals(options.header()) ? fields : declared);
        int[] positions = positions(layout);
        List<Evidence> evidence = study(layout, declared.isEmpty() ? CELLS_FOR_TYPES : CELLS_FOR_SPELLING);
        boolean commasElsewhere = evidence.stream().anyMatch(Evidence::showsDecimalComma);
        List<CellParser> parsers = new ArrayList<>();
        for (int i = 0; i < positions.length; i++) {
            Spelling spelling = evidence.get(positions[i]).settle(commasElsewhere);
            parsers.add(new CellParser(fields.get(i).type(), spelling));
        }
        return new CsvRows(file, layout, options.nullValue(), fields, positions, parsers);
    }

    private int[] positions(Layout layout) {
        if (layout.headerLine() == 0) {
            return IntStream.range(0, fields.size()).toArray();
        }
        List<String> names = declared.isEmpty() ? ColumnNames.distinct(layout.names()) : layout.names();
        try {
            return fields.stream()
                    .mapToInt(field -> ColumnNames.position(field.name(), names))
                    .toArray();
        } catch (FeluccaException e) {
            throw e.at(file.path().toString());
        }
    }

    private List<Field> infer(Layout layout) {
        List<Evidence> evidence = study(layout, CELLS_FOR_TYPES);
        boolean commasElsewhere = evidence.stream().anyMatch(Evidence::showsDecimalComma);
        List<Type> types =
                evidence.stream().map(column -> column.type(commasElsewhere)).toList();
        if (options.header() == null) {
            checkHeader(layout, types);
        }
        List<String> names = ColumnNames.distinct(layout.names());
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Field(names.get(i), types.get(i), true))
                .toList();
    }

    /** A first row of numbers above columns of numbers may be data, or may be a header of years. */
    private void checkHeader(Layout layout, List<Type> types) {
        if (String.join("", layout.names()).indexOf(TextFile.UNREADABLE) >= 0) {
            throw new FeluccaException(SqlState.BAD_DATA, place(layout) + CsvRows.BAD_ENCODING);
        }
        List<Integer> typed = IntStream.range(0, types.size())
                .filter(i -> !types.get(i).equals(Type.VARCHAR))
                .boxed()
                .toList();
        if (!typed.isEmpty()
                && typed.stream().allMatch(i -> isValue(layout.names().get(i)))) {
            throw new FeluccaException(
                    SqlState.BAD_DATA,
                    place(layout) + "the header looks like data: " + String.join(", ", layout.names())
                            + ". Say header = false if it is data, or header = true if it names the columns.");
        }
    }

    private boolean isValue(String text) {
        Evidence evidence = new Evidence(options.spelling());
        evidence.add(text);
        return !evidence.type(false).equals(Type.VARCHAR);
    }

    private String place(Layout layout) {
        return file.path() + ", line " + layout.headerLine() + ": ";
    }

    private List<Evidence> study(Layout layout, int mostCells) {
        int width = layout.names().size();
        List<Evidence> evidence = Stream.generate(() -> new Evidence(options.spelling()))
                .limit(width)
                .toList();
        try (Records records = layout.open(file)) {
            Cells cells = records.cells();
            for (int seen = 0; seen < mostCells && records.nextSound(); seen += width + cells.length() / 100) {
                for (int i = 0; layout.fits(cells) && i < layout.names().size(); i++) {
                    String text = cells.get(i);
                    if (!text.equals(options.nullValue())
                            && !text.equals(layout.names().get(i))) {
                        evidence.get(i).add(text);
                    }
                }
            }
        }
        return evidence;
    }
}
