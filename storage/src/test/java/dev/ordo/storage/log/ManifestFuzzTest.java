package dev.ordo.storage.log;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.ordo.storage.StorageException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class ManifestFuzzTest {
    static Stream<byte[]> manifest() {
        return Stream.of(
                new Manifest(0, List.of(new Extent(1, 0, 5, 4500, 9000, 7), new Extent(2, 5, 8, 4500, 9000, 9)))
                        .encode());
    }

    @MethodSource
    @FuzzTest
    void manifest(byte[] input) {
        Manifest manifest;
        try {
            manifest = Manifest.decode(input);
        } catch (StorageException refused) {
            return;
        }
        assertThat(Manifest.decode(manifest.encode())).isEqualTo(manifest);
    }
}
