package io.kanban.it.library;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.it.Checkout;
import io.kanban.it.Command;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import io.kanban.testing.PostgresCluster;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The library's jars, as a user's build gets them. */
class ArtefactIT {
    private static final String LIBRARY = "(kanban-core|sqlite-jdbc|jdbi3|geantyref|slf4j-api|jspecify)-.*";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aModularProgramWorksOnBothDatabases() throws IOException {
        sandbox.write("src/module-info.java", "module app { requires io.kanban; }");
        sandbox.write("src/app/Main.java", """
                package app;

                import io.kanban.*;
                import io.kanban.worker.*;

                public class Main {
                    public static void main(String[] arguments) {
                        try (Board board = Kanban.openOrCreate(arguments[0])) {
                            JobType<String> shout = JobType.of("shout");
                            long id = board.tasks().create(shout.task("hello").build()).id();
                            Worker.on(board)
                                    .handle(shout, (text, job) -> Outcome.done(job.step("up", key -> text.toUpperCase())))
                                    .runReady();
                            board.tasks().comment(id, "seen");
                            board.maintenance().doctor();
                            System.out.println(board.tasks().get(id).result().orElseThrow());
                        }
                    }
                }
                """);
        compile("src/app/Main.java").ok();

        assertEquals("HELLO", run(jars(LIBRARY), "board").text());
        String withServer = jars(LIBRARY + "|(postgresql|HikariCP)-.*");
        assertEquals(
                "HELLO", run(withServer, PostgresCluster.shared().newBoardUrl()).text());

        sandbox.write("src/app/Nosy.java", "package app; class Nosy { io.kanban.internal.text.Checks checks; }");
        assertTrue(compile("src/app/Nosy.java").run().expect(1).err().contains("does not export"));
    }

    @Test
    void onlyTheApiIsExported() throws IOException {
        ModuleDescriptor module = ModuleFinder.of(Path.of(jars("kanban-core-.*")))
                .find("io.kanban")
                .orElseThrow()
                .descriptor();

        assertEquals(
                List.of("io.kanban", "io.kanban.worker"),
                module.exports().stream()
                        .map(ModuleDescriptor.Exports::source)
                        .sorted()
                        .toList());
    }

    @Test
    void eachLibraryHasItsSourcesAndItsJavadoc() throws IOException {
        assertHas("kanban-core", "sources", "io/kanban/Board.java");
        assertHas("kanban-core", "javadoc", "io.kanban/io/kanban/Board.html");
        assertHas("kanban-dispatcher", "javadoc", "io/kanban/dispatch/Dispatcher.html");
        assertHas("kanban-spring", "sources", "io/kanban/spring/Jobs.java");
        assertHas("kanban-spring", "javadoc", "io/kanban/spring/Jobs.html");
    }

    private static void assertHas(String module, String classifier, String entry) throws IOException {
        Path jar = files(Checkout.root().resolve(module).resolve("target"), module + "-.*-" + classifier + ".jar")
                .get(0);
        try (ZipFile contents = new ZipFile(jar.toFile())) {
            assertNotNull(contents.getEntry(entry), entry);
            assertTrue(classifier.equals("sources")
                    || contents.stream().noneMatch(each -> each.getName().contains("/internal/")));
        }
    }

    private Command compile(String source) throws IOException {
        return sandbox.program(tool("javac"), "-p", jars(LIBRARY), "-d", "out", "src/module-info.java", source);
    }

    private Result run(String modules, String board) {
        String path = "out" + File.pathSeparator + modules;
        return sandbox.program(tool("java"), "-p", path, "--add-modules=ALL-MODULE-PATH", "-m", "app/app.Main", board)
                .ok();
    }

    private static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    private static String jars(String names) throws IOException {
        return files(Checkout.distribution().resolve("lib"), names).stream()
                .map(Path::toString)
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static List<Path> files(Path directory, String names) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.getFileName().toString().matches(names))
                    .toList();
        }
    }
}
