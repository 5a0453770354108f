package dev.ordo.protocol;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Tokens' secrets, and the files that hold credentials. No error from here quotes what it was given. */
public final class Secrets {
    /** Lets a scanner find a secret that was committed by mistake. */
    private static final String MARK = "ordo_";

    private static final int RANDOM_BYTES = 32;
    private static final int MAX_FILE_BYTES = 1 << 20;
    private static final Pattern DRAWN = Pattern.compile(MARK + "[0-9a-f]{" + 2 * RANDOM_BYTES + "}");
    private static final Pattern FITS_A_HEADER = Pattern.compile("[!-~]{1,1024}");

    private Secrets() {}

    public static String draw() {
        byte[] random = new byte[RANDOM_BYTES];
        new SecureRandom().nextBytes(random);
        return MARK + HexFormat.of().formatHex(random);
    }

    static boolean isWellFormed(String secret) {
        return DRAWN.matcher(secret).matches();
    }

    /** Drops what an editor or a shell leaves around a token. Throws {@code invalid_request}, naming the source. */
    public static String tokenIn(String text, String source) {
        String token = text.replace("\uFEFF", "").strip();
        if (token.isEmpty()) {
            throw ProblemException.invalid(source + " is empty; it must hold a token");
        }
        if (!FITS_A_HEADER.matcher(token).matches()) {
            throw ProblemException.invalid(
                    source + " must hold a token and nothing else: one word of up to 1024 ASCII characters");
        }
        return token;
    }

    public static String readToken(Path file) {
        return tokenIn(read(file), file.toString());
    }

    /** Reads UTF-8, or the UTF-16 that Windows PowerShell writes. Throws {@code invalid_request}. */
    public static String read(Path file) {
        if (DRAWN.matcher(file.toString()).find()) {
            throw ProblemException.invalid(
                    "a token's secret was given in place of a file; put it in a file, and give that file's path");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw ProblemException.invalid(file + " is over 1MiB, too large for credentials; check the path");
            }
            boolean wide = bytes.length > 0 && (bytes[0] == (byte) 0xFF || bytes[0] == (byte) 0xFE);
            return new String(bytes, wide ? UTF_16 : UTF_8);
        } catch (NoSuchFileException e) {
            throw ProblemException.invalid("there is no file " + file + "; check the path");
        } catch (AccessDeniedException e) {
            throw ProblemException.invalid("this user may not read " + file + "; check its owner and its mode");
        } catch (IOException e) {
            throw ProblemException.invalid("cannot read " + file + ": " + e.getMessage());
        }
    }
}
