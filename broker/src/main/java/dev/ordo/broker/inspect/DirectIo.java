package dev.ordo.broker.inspect;

import dev.ordo.storage.file.Disk;
import java.nio.file.OpenOption;

/** For tools that use a disk as the journal does, past the page cache. */
public final class DirectIo {
    public static final OpenOption OPTION = Disk.DIRECT;

    private DirectIo() {}
}
