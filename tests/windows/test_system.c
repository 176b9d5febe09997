// base/ on Windows.
#include <string.h>
#include <windows.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/process.h"
#include "tests/test.h"

static const char *const odd_words[] = {"", "a b", "say \"hi\"", "C:\\end\\", "\\\"", "空🌅"};

static const char *program;
static char *folder;
static sb_error error;

typedef struct path {
    char text[1024];
} path;

static path in_folder(const char *name)
{
    path joined;
    snprintf(joined.text, sizeof joined.text, "%s\\%s", folder, name);
    return joined;
}

static int make_folder(void **state)
{
    (void)state;
    folder = sb_scratch_folder_create(&error);
    return !folder;
}

static int remove_folder(void **state)
{
    (void)state;
    sb_scratch_folder_destroy(folder);
    return 0;
}

static void write_file(const char *name, const char *text)
{
    sb_output output;
    assert_ok(sb_output_open(&output, in_folder(name).text, &error), &error);
    fputs(text, output.stream);
    assert_ok(sb_output_commit(&output, &error), &error);
}

static void expect_contents(const char *name, const char *text)
{
    sb_blob contents;
    assert_ok(sb_file_map(in_folder(name).text, &contents, &error), &error);
    assert_int_equal(contents.size, strlen(text));
    assert_memory_equal(contents.data, text, contents.size);
    sb_file_unmap(&contents);
}

static void expect_no_part(void)
{
    WIN32_FIND_DATAA entry;
    assert_true(FindFirstFileA(in_folder("*.part").text, &entry) == INVALID_HANDLE_VALUE);
}

static void an_output_appears_only_when_committed(void **state)
{
    (void)state;
    write_file("空🌅", "kept\n\x1a");
    sb_output output;
    assert_ok(sb_output_open(&output, in_folder("空🌅").text, &error), &error);
    fputs("dropped", output.stream);
    fflush(output.stream);
    expect_contents("空🌅", "kept\n\x1a");
    sb_output_discard(&output);
    expect_contents("空🌅", "kept\n\x1a");
    write_file("空🌅", "new");
    expect_contents("空🌅", "new");
    expect_no_part();
}

static void what_cannot_be_replaced_stays(void **state)
{
    (void)state;
    write_file("old", "old");
    sb_output output;
    assert_ok(sb_output_open(&output, in_folder("old").text, &error), &error);
    fputs("new", output.stream);
    HANDLE other = CreateFileA(in_folder("old").text, GENERIC_READ, FILE_SHARE_READ, NULL,
                               OPEN_EXISTING, 0, NULL);
    assert_false(sb_output_commit(&output, &error));
    assert_false(sb_output_check(in_folder("old").text, &error));
    CloseHandle(other);

    SetFileAttributesA(in_folder("old").text, FILE_ATTRIBUTE_READONLY);
    assert_false(sb_output_check(in_folder("old").text, &error));
    assert_non_null(strstr(error.message, "read-only"));
    SetFileAttributesA(in_folder("old").text, FILE_ATTRIBUTE_NORMAL);
    assert_false(sb_output_check(folder, &error));
    assert_non_null(strstr(error.message, "it is a folder"));
    expect_contents("old", "old");
    expect_no_part();
}

static void a_write_that_failed_is_reported(void **state)
{
    (void)state;
    char name[64];
    snprintf(name, sizeof name, "\\\\.\\pipe\\skybridge-%lu", GetCurrentProcessId());
    HANDLE reader = CreateNamedPipeA(name, PIPE_ACCESS_INBOUND, 0, 1, 0, 4096, 0, NULL);
    sb_output output;
    assert_ok(sb_output_open(&output, name, &error), &error);
    assert_int_equal(sb_output_tell(output.stream), -1);
    CloseHandle(reader);
    fputs("lost", output.stream);
    assert_false(sb_output_commit(&output, &error));
    assert_int_equal(error.status, SB_ERROR_IO);
}

static void a_mapped_file_cannot_be_written(void **state)
{
    (void)state;
    write_file("input", "bytes");
    sb_blob contents;
    assert_ok(sb_file_map(in_folder("input").text, &contents, &error), &error);
    assert_null(fopen(in_folder("input").text, "r+b"));
    sb_file_unmap(&contents);
    FILE *file = fopen(in_folder("input").text, "r+b");
    assert_non_null(file);
    fclose(file);
}

static void two_names_of_one_file_compare_equal(void **state)
{
    (void)state;
    char *a = sb_path_resolve(in_folder("new/../Ciel/ÉTÉ.png").text, &error);
    char *b = sb_path_resolve(in_folder("ciel\\été.PNG").text, &error);
    assert_ok(a && b, &error);
    assert_string_equal(sb_path_name(a), "ÉTÉ.png");
    assert_int_equal(sb_path_compare(a, b), 0);
    assert_true(sb_path_compare(a, folder) != 0);
    free(a);
    free(b);

    write_file("first", "1");
    write_file("other", "2");
    assert_true(CreateHardLinkA(in_folder("link").text, in_folder("first").text, NULL));
    const uint64_t number = sb_path_file_id(in_folder("first").text).number;
    assert_int_equal(sb_path_file_id(in_folder("link").text).number, number);
    assert_int_not_equal(sb_path_file_id(in_folder("other").text).number, number);
    assert_string_equal(sb_path_name("C:sky.exr"), "sky.exr");
}

static void a_folder_lists_as_in_explorer(void **state)
{
    (void)state;
    static const char *const names[] = {"a2", "A10", "b", ".dot", "hidden"};
    for (size_t i = SB_COUNT(names); i-- > 0;)
        write_file(names[i], "x");
    SetFileAttributesA(in_folder("hidden").text, FILE_ATTRIBUTE_HIDDEN);
    assert_ok(sb_path_make_parents(in_folder("deep/er\\file").text, &error), &error);
    assert_true(sb_path_is_folder(in_folder("deep\\er").text));
    assert_false(sb_path_make_parents(in_folder("b\\c\\file").text, &error));

    sb_path_list list = {0};
    assert_ok(sb_path_list_add_folder(&list, folder, &error), &error);
    assert_int_equal(list.count, 3);
    for (size_t i = 0; i < list.count; i++)
        assert_string_equal(list.paths[i], in_folder(names[i]).text);
    sb_path_list_free(&list);
}

static void a_child_gets_its_words_unchanged(void **state)
{
    (void)state;
    const char *command[SB_COUNT(odd_words) + 2] = {program};
    memcpy(command + 1, odd_words, sizeof odd_words);
    assert_ok(sb_child_run(command, in_folder("log").text, &error), &error);
    expect_contents("log", "[][a b][say \"hi\"][C:\\end\\][\\\"][空🌅]\n");

    assert_false(sb_child_run((const char *[]){"no-such", NULL}, in_folder("log").text, &error));
    assert_int_equal(error.status, SB_ERROR_UNSUPPORTED);
}

static void a_scratch_folder_goes_with_all_in_it(void **state)
{
    (void)state;
    write_file("file", "x");
    const path gone = in_folder("");
    sb_scratch_folder_destroy(folder);
    folder = NULL;
    assert_false(sb_path_exists(gone.text));
}

static void large_memory_has_whole_pages(void **state)
{
    (void)state;
    char *memory = sb_allocate_large(100000, &error);
    assert_ok(memory, &error);
    char *pages = sb_large_pages(memory);
    assert_int_equal((uintptr_t)pages % 4096, 0);
    assert_true(pages >= memory && pages + sb_large_bytes(100000) <= memory + _msize(memory));
    free(memory);
}

static void sleep_passes_on_the_clock(void **state)
{
    (void)state;
    const int64_t before_ns = sb_clock_ns();
    sb_sleep(20 * SB_MILLISECOND);
    assert_true(sb_clock_ns() - before_ns >= 19 * SB_MILLISECOND);
}

static void characters_have_their_widths(void **state)
{
    (void)state;
    assert_int_equal(sb_terminal_character_columns('^'), 1);
    assert_int_equal(sb_terminal_character_columns(L'é'), 1);
    assert_int_equal(sb_terminal_character_columns(L'█'), 1);
    assert_int_equal(sb_terminal_character_columns(L'空'), 2);
    assert_int_equal(sb_terminal_character_columns(0x301), 0);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)

int main(int argc, char **argv)
{
    sb_process_begin();
    program = argv[0];
    if (argc > 1) { // as the child
        for (int i = 1; i < argc; i++)
            printf("[%s]", argv[i]);
        return puts("") < 0;
    }
    const struct CMUnitTest tests[] = {
        IN_FOLDER(an_output_appears_only_when_committed),
        IN_FOLDER(what_cannot_be_replaced_stays),
        IN_FOLDER(a_mapped_file_cannot_be_written),
        IN_FOLDER(two_names_of_one_file_compare_equal),
        IN_FOLDER(a_folder_lists_as_in_explorer),
        IN_FOLDER(a_child_gets_its_words_unchanged),
        IN_FOLDER(a_scratch_folder_goes_with_all_in_it),
        cmocka_unit_test(a_write_that_failed_is_reported),
        cmocka_unit_test(large_memory_has_whole_pages),
        cmocka_unit_test(sleep_passes_on_the_clock),
        cmocka_unit_test(characters_have_their_widths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
