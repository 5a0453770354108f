package dev.ordo.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Modifier;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

/** Doclint checks what comments say. It cannot ask for one without also asking for a tag on every parameter. */
class JavadocTest {
    @Test
    void everyPublicTypeAndMethodHasAComment() throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        List<String> commented = new ArrayList<>();
        List<String> bare = new ArrayList<>();
        try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, UTF_8)) {
            File[] sources = new File("src/main/java/dev/ordo/client").listFiles(File::isFile);
            JavacTask task =
                    (JavacTask) javac.getTask(null, files, null, null, null, files.getJavaFileObjects(sources));
            for (CompilationUnitTree source : task.parse()) {
                for (Tree tree : source.getTypeDecls()) {
                    if (tree instanceof ClassTree type && needsComment(type.getModifiers())) {
                        for (Tree part : publicParts(type)) {
                            String name = part instanceof MethodTree method ? "." + method.getName() : "";
                            String comment = Trees.instance(task).getDocComment(TreePath.getPath(source, part));
                            (comment == null ? bare : commented).add(type.getSimpleName() + name);
                        }
                    }
                }
            }
        }

        assertThat(commented).contains("Ordo", "Topic.append");
        assertThat(bare).isEmpty();
    }

    private static List<Tree> publicParts(ClassTree type) {
        List<Tree> parts = new ArrayList<>(List.of(type));
        type.getMembers().stream()
                .filter(member -> member instanceof MethodTree method && needsComment(method.getModifiers()))
                .forEach(parts::add);
        return parts;
    }

    private static boolean needsComment(ModifiersTree modifiers) {
        return modifiers.getFlags().contains(Modifier.PUBLIC)
                && modifiers.getAnnotations().stream()
                        .noneMatch(annotation -> annotation.toString().startsWith("@Override"));
    }
}
