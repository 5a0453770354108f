package dev.ordo.storage.journal;

import dev.ordo.storage.DamagedDataException;
import dev.ordo.storage.file.Disk;
import dev.ordo.storage.file.Room;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The durable list of the journal's files, without which the loss of the newest would go unnoticed. A file is listed
 * after it is prepared and unlisted before it is deleted; recycling does not touch the list.
 */
final class FileList {
    private final Path directory;
    private final long salt;

    private List<JournalFile> files = new ArrayList<>();

    /** Rises even if making a file fails, because the stored list may name that file all the same. */
    private long lastNumber;

    FileList(Path directory) {
        this.directory = directory;
        Disk.createDirectories(directory);
        List<Path> present = Disk.list(directory).stream()
                .filter(name -> name.endsWith(JournalFile.SUFFIX))
                .map(directory::resolve)
                .toList();
        Optional<Listing> content = Listing.load(directory);
        if (content.isEmpty() && !present.isEmpty()) {
            throw damage(Listing.fileIn(directory).path() + " is missing");
        }
        salt = content.map(Listing::salt).orElseGet(() -> new SecureRandom().nextLong());
        content.ifPresent(this::readFiles);
        store(files); // Also forces a list that a killed process renamed into place but did not force.
        List<Path> listed = files.stream().map(JournalFile::path).toList();
        present.stream().filter(path -> !listed.contains(path)).forEach(Disk::deleteTree);
    }

    private void readFiles(Listing content) {
        for (JournalFile file : content.files()) {
            if (file.length() < file.preparedBytes()) {
                throw damage(file.path() + " is missing or cut short");
            }
            files.add(file);
            lastNumber = Math.max(lastNumber, file.number());
        }
    }

    static DamagedDataException damage(String what) {
        return new DamagedDataException("the journal is damaged: " + what);
    }

    Path directory() {
        return directory;
    }

    long salt() {
        return salt;
    }

    synchronized List<JournalFile> files() {
        return List.copyOf(files);
    }

    /** Prepares a new file and lists it. */
    synchronized JournalFile create(int bytes, Room.Claim claim) {
        JournalFile file = JournalFile.in(directory, ++lastNumber, bytes);
        try {
            file.prepare(claim);
        } catch (RuntimeException e) {
            Disk.deleteTree(file.path());
            throw e;
        }
        Disk.forceDirectory(directory);
        List<JournalFile> longer = new ArrayList<>(files);
        longer.add(file);
        store(longer);
        return file;
    }

    synchronized void delete(JournalFile file) {
        store(files.stream().filter(other -> !other.equals(file)).toList());
        Disk.deleteTree(file.path());
    }

    private void store(List<JournalFile> newFiles) {
        new Listing(salt, newFiles).store(directory);
        files = newFiles;
    }
}
