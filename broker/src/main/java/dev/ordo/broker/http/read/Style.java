package dev.ordo.broker.http.read;

import dev.ordo.broker.recordjson.Encoding;
import dev.ordo.broker.recordjson.RecordWriter;

/** All that decides how a record is printed. Readers with the same style can be sent the same bytes. */
record Style(Media media, Encoding encoding) {
    RecordWriter newWriter() {
        return new RecordWriter(encoding, media != Media.PAGE);
    }
}
