package dev.ordo.broker.recordjson;

import dev.ordo.protocol.Header;
import java.util.ArrayList;
import java.util.List;

/** The key, value and headers of one record. One instance serves record after record: copy what you keep. */
public final class RecordFields {
    private final Slice key = new Slice();
    private final Slice value = new Slice();
    private final List<Header> headers = new ArrayList<>();

    public Slice key() {
        return key;
    }

    public Slice value() {
        return value;
    }

    /** The list itself, to read or to fill. */
    public List<Header> headers() {
        return headers;
    }

    public void clear() {
        key.clear();
        value.clear();
        headers.clear();
    }
}
