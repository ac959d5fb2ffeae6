"""C and C++ projects outside the checkout link the libraries, and run a query with them."""

import re
import shutil

from package.support import SOURCE, PackageTest, run_command
from programs import serve

PROJECTS = SOURCE / "tests/package"
EXAMPLE = SOURCE / "docs/embed"
EXAMPLE_START = "line: BLOCKED\npath: FOUND, 6.83 long\n"
EXAMPLE_END = "agent at 4.50 0.50\n"


def get_flags(prefix, package, *options):
    [description] = prefix.glob(f"**/{package}.pc")
    return run_command("pkg-config", "--cflags", "--libs", *options, package,
                       PKG_CONFIG_PATH=str(description.parent)).split()


def find_library_directory(prefix):
    [library] = prefix.glob("**/libgridwalk.so")
    return str(library.parent)


class Libraries(PackageTest):
    def copy_project(self, project):
        return shutil.copytree(project, self.directory / project.name)

    def create_repository(self):
        """Returns the option that names a git repository with only the core."""
        repository = self.directory / "repository"
        shutil.copytree(SOURCE / "core", repository / "core")
        shutil.copy(SOURCE / "CMakeLists.txt", repository)
        git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@localhost"]
        run_command(*git, "init", "--initial-branch=main")
        run_command(*git, "add", ".")
        run_command(*git, "commit", "--message=The core")
        return f"-DGRIDWALK_REPOSITORY={repository.as_uri()}"

    def assert_example_runs(self, program, **environment):
        output = run_command(program, **environment)
        self.assertTrue(output.startswith(EXAMPLE_START) and output.endswith(EXAMPLE_END), output)

    def test_core_links_by_find_package(self):
        prefix_option = f"-DCMAKE_PREFIX_PATH={self.install_build()}"
        self.assert_example_runs(self.build_project(self.copy_project(EXAMPLE), prefix_option))
        self.assertFalse((self.directory / "build/_deps/gridwalk-src").exists())

    def test_core_builds_by_fetch_content_in_a_c_project(self):
        project = self.copy_project(EXAMPLE)
        self.assert_example_runs(self.build_project(project, self.create_repository()))

    def test_core_builds_by_fetch_content_in_a_project_with_only_cpp(self):
        project = self.copy_project(PROJECTS / "cpp_core")
        program = self.build_project(project, self.create_repository())
        self.assertEqual(run_command(program), "CLEAR BLOCKED\n")

    def test_core_links_by_pkg_config(self):
        prefix, program = self.install_build(), self.directory / "embed"
        for flags in (get_flags(prefix, "gridwalk"),
                      [*get_flags(prefix, "gridwalk", "--static"), "-static"]):
            run_command("gcc", EXAMPLE / "main.c", "-o", program, *flags)
            self.assert_example_runs(program, LD_LIBRARY_PATH=find_library_directory(prefix))

    def test_soname_changes_with_the_minor_version(self):
        prefix = self.install_build()
        [description] = prefix.glob("**/gridwalk.pc")
        version = re.search(r"Version: (\d+\.\d+)", description.read_text())[1]
        headers = run_command("objdump", "-p", f"{find_library_directory(prefix)}/libgridwalk.so")
        self.assertEqual(re.findall(r"SONAME +(\S+)", headers), [f"libgridwalk.so.{version}"])
        self.assertEqual(list(prefix.glob("**/libgridwalk.so.0")), [])

    def test_client_links_from_c_by_find_package_and_by_pkg_config(self):
        prefix, project = self.install_build(), self.copy_project(PROJECTS / "c_client")
        programs = [self.build_project(project, f"-DCMAKE_PREFIX_PATH={prefix}"), project / "main"]
        run_command("gcc", project / "main.c", "-o", programs[1],
                    *get_flags(prefix, "gridwalk-client"))
        with serve(prefix / "bin") as server:
            for program in programs:
                output = run_command(program, server.address,
                                     LD_LIBRARY_PATH=find_library_directory(prefix))
                self.assertEqual(output.strip(), server.run_command("hello")["version"])

    def test_client_links_from_cpp(self):
        prefix, project = self.install_build(), self.copy_project(PROJECTS / "cpp_client")
        program = self.build_project(project, f"-DCMAKE_PREFIX_PATH={prefix}")
        with serve(prefix / "bin") as server:
            self.assertEqual(run_command(program, server.address), "FOUND\n")

    def test_find_package_rejects_a_misspelt_component(self):
        configuration = self.configure_project(
            PROJECTS / "c_client", f"-DCMAKE_PREFIX_PATH={self.install_build()}",
            "-DCOMPONENT=clinet")
        self.assertNotEqual(configuration.returncode, 0)
        self.assertIn('no component "clinet"', configuration.stdout)

    def test_each_header_compiles_alone_as_c17_and_as_cpp17(self):
        include_directory = self.install_build() / "include"
        headers = sorted(include_directory.rglob("*.h"))
        self.assertIn(include_directory / "gridwalk/client.h", headers)
        for header in headers:
            source = self.directory / "header.c"
            source.write_text(f'#include "{header}"\n')
            for compiler, language, standard in ("gcc", "c", "c17"), ("g++", "c++", "c++17"):
                with self.subTest(header=header.name, standard=standard):
                    run_command(compiler, f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic",
                                "-Werror", "-fsyntax-only", "-I", include_directory, "-x", language,
                                source)

    def test_every_function_has_c_linkage_in_cpp(self):
        """Redeclaring a function that has C++ linkage as extern "C" is an error."""
        include_directory = self.install_build() / "include"
        headers = sorted(include_directory.glob("gridwalk/*.h"))
        text = "".join(header.read_text() for header in headers)
        declaration = r"^(?!static|typedef)\w[\w *]*\b(gw_\w+)\("
        names = re.findall(declaration, text, re.MULTILINE)
        self.assertIn("gw_client_call", names)
        source = self.directory / "linkage.cpp"
        source.write_text("".join(f'#include "{header}"\n' for header in headers)
                          + "".join(f'extern "C" decltype({name}) {name};\n' for name in names))
        run_command("g++", "-fsyntax-only", "-I", include_directory, source)
