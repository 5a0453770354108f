package dev.ordo.broker.http.append;

import static dev.ordo.protocol.ProblemException.invalid;

import com.fasterxml.jackson.core.JsonToken;
import dev.ordo.broker.http.exchange.Gzip;
import dev.ordo.broker.recordjson.JsonScanner;
import dev.ordo.broker.recordjson.Lines;
import dev.ordo.broker.recordjson.RecordFields;
import dev.ordo.broker.recordjson.RecordReader;
import dev.ordo.broker.recordjson.TextBytes;
import dev.ordo.broker.recordjson.ValueReader;
import dev.ordo.protocol.Limits;
import dev.ordo.protocol.Problem;
import dev.ordo.protocol.ProblemException;
import java.io.IOException;

/** Cuts one body into records, in one pass, and adds each straight to its batch. */
final class BodyParser {
    private static final String SHAPES = "send {\"records\": [{\"value\": \"text\"}]}, or an array of values";

    private final AppendOptions options;
    private final ShardBatches batches;
    private final SkippedValues skipped;
    private final ValueReader values;
    private final RecordFields record = new RecordFields();
    private Conditions conditions;

    BodyParser(AppendOptions options, ShardBatches batches, SkippedValues skipped) {
        this.options = options;
        this.batches = batches;
        this.skipped = skipped;
        this.values = new ValueReader(options.keyField());
        this.conditions = options.conditions();
    }

    /** Returns the conditions of the whole request, head and body. */
    Conditions parse(byte[] body, int length) {
        if (options.format() == BodyFormat.RAW) {
            record.value().set(body, 0, length);
            record.key().set(options.key());
            batches.add(record);
            return conditions;
        }
        if (Gzip.startsAt(body, 0, length)) {
            throw invalid("the body is gzip, not text; send the header 'Content-Encoding: gzip'");
        }
        int start = TextBytes.textStart(body, length);
        if (options.format() != BodyFormat.JSON) {
            parseLines(new Lines(body, length));
        } else if (start < length) {
            JsonScanner.scan(body, start, length - start, this::parseDocument);
        }
        if (batches.records() + skipped.count() == 0) {
            throw invalid("the body holds no records; send at least one");
        }
        // No log would be asked, and a 200 would say that the conditions hold.
        if (batches.records() == 0 && conditions.needsLog()) {
            throw invalid(
                    "every value is invalid, so the conditions cannot be checked; leave out 'on_invalid' to see why");
        }
        return conditions;
    }

    private void parseDocument(JsonScanner json) throws IOException {
        switch (json.token()) {
            case START_ARRAY -> parseElements(json);
            case START_OBJECT -> parseEnvelope(json);
            default -> throw invalid("the body is neither an object nor an array; " + SHAPES);
        }
    }

    private void parseEnvelope(JsonScanner json) throws IOException {
        boolean seen = false;
        for (String field = json.nextField(); field != null; field = json.nextField()) {
            if (field.equals("if")) {
                conditions = conditions.and(json);
                continue;
            }
            if (!field.equals("records")) {
                throw invalid("unknown field '" + field + "'; " + SHAPES
                        + ", or one value a line with 'Content-Type: application/x-ndjson'");
            }
            if (seen) {
                throw invalid("the field 'records' is repeated; give it once");
            }
            seen = true;
            parseRecords(json);
        }
    }

    private void parseRecords(JsonScanner json) throws IOException {
        options.requireNone();
        if (json.token() != JsonToken.START_ARRAY) {
            throw invalid("'records' must be an array; " + SHAPES);
        }
        for (int index = 0; json.nextElement(); index++) {
            checkCount();
            try {
                RecordReader.STRICT.read(json, record);
                batches.add(record);
            } catch (ProblemException e) {
                throw at("records[" + index + "]", e.problem());
            }
        }
    }

    private void parseElements(JsonScanner json) throws IOException {
        for (int index = 0; json.nextElement(); index++) {
            checkCount();
            try {
                values.read(json, record);
                completeValue();
            } catch (ProblemException e) {
                skipOrRefuse("index", index, e.problem());
                continue;
            }
            batches.add(record);
        }
    }

    private void parseLines(Lines lines) {
        while (lines.next()) {
            if (options.format() == BodyFormat.LINES || !lines.isBlank()) {
                parseLine(lines.array(), lines.start(), lines.length(), lines.number());
            }
        }
    }

    private void parseLine(byte[] body, int start, int length, long number) {
        checkCount();
        try {
            if (options.format() == BodyFormat.NDJSON) {
                values.read(body, start, length, record);
            } else {
                record.value().set(body, start, length);
            }
            completeValue();
        } catch (ProblemException e) {
            skipOrRefuse("line", number, e.problem());
            return;
        }
        // Not under the catch: a batch that is full is no reason to skip a good line.
        batches.add(record);
    }

    private void completeValue() {
        if (options.keyField() == null) {
            record.key().set(options.key());
        }
        Limits.checkRecordBytes((long) record.key().length() + record.value().length());
    }

    private void skipOrRefuse(String unit, long number, Problem problem) {
        if (!options.skipsInvalid()) {
            // A document that spans lines fails here, and the parser's words alone would not say why.
            String rule =
                    options.format() == BodyFormat.NDJSON ? " (NDJSON is one value a line, ended by LF or CRLF)" : "";
            throw at(unit + " " + number + rule, problem.with(unit, number));
        }
        skipped.add(unit, number, problem);
    }

    /** Skipped values count too, since each costs more time than a good one. */
    private void checkCount() {
        if (batches.records() + skipped.count() >= Limits.MAX_BATCH_RECORDS) {
            throw ProblemException.tooLarge(
                    "a request holds at most %d records; send fewer at a time".formatted(Limits.MAX_BATCH_RECORDS),
                    Limits.MAX_BATCH_RECORDS);
        }
    }

    private static ProblemException at(String place, Problem problem) {
        return new ProblemException(
                new Problem(problem.code(), place + ": " + problem.detail(), null, problem.fields()));
    }
}
