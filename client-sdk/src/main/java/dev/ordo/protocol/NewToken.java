package dev.ordo.protocol;

/** A token that was just made. Nobody can ask for its secret again. */
public record NewToken(String secret, TokenDescription token) {
    @Override
    public String toString() {
        return "NewToken[" + token + "]";
    }
}
