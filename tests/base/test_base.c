#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "base/thread.h"
#include "tests/test.h"

static void control_codes_and_broken_bytes_become_question_marks(void **state)
{
    (void)state;
    char text[] = "a\x1b[2J \xc2\x9b \xff \xc0\xaf \xe2\x82 é€😀\n";
    sb_text_make_printable(text);
    assert_string_equal(text, "a?[2J ? ? ?? ?? é€😀?");
}

static void markup_is_escaped(void **state)
{
    (void)state;
    char text[64] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    sb_text_write_xml(stream, "<é>&\"\a");
    fclose(stream);
    assert_string_equal(text, "&#60;é&#62;&#38;&#34;?");
}

static void a_swap_is_one_edit(void **state)
{
    (void)state;
    assert_int_equal(sb_text_distance("veiw", "view"), 1);
    assert_int_equal(sb_text_distance("kitten", "sitting"), 3);
    assert_int_equal(sb_text_distance("", "gaps"), 4);
}

static void an_output_appears_only_when_committed(void **state)
{
    (void)state;
    char folder[] = "/tmp/skybridge-XXXXXX", path[64];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/out", folder);
    sb_error error;
    sb_output output;

    assert_ok(sb_output_open(&output, path, &error), &error);
    fputs("kept", output.stream);
    assert_false(sb_path_exists(path));
    assert_ok(sb_output_commit(&output, &error), &error);

    assert_ok(sb_output_open(&output, path, &error), &error);
    fputs("dropped", output.stream);
    sb_output_discard(&output);

    sb_blob contents;
    assert_ok(sb_file_map(path, &contents, &error), &error);
    assert_int_equal(contents.size, 4);
    assert_memory_equal(contents.data, "kept", 4);
    sb_file_unmap(&contents);
    unlink(path);
    assert_int_equal(rmdir(folder), 0); // fails if a hidden file is left
}

static void a_full_disk_is_reported(void **state)
{
    (void)state;
    sb_error error;
    sb_output output;
    assert_ok(sb_output_open(&output, "/dev/full", &error), &error);
    fputs("lost", output.stream);
    assert_false(sb_output_commit(&output, &error));
    assert_int_equal(error.status, SB_ERROR_IO);
    assert_non_null(strstr(error.message, "No space left"));
}

static void count_visit(void *data, size_t index)
{
    ((atomic_int *)data)[index]++;
}

static void a_parallel_loop_visits_each_index_once(void **state)
{
    (void)state;
    atomic_int visits[1000] = {0};
    sb_parallel_for(SB_COUNT(visits), 7, count_visit, visits);
    for (size_t i = 0; i < SB_COUNT(visits); i++)
        assert_int_equal(visits[i], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(control_codes_and_broken_bytes_become_question_marks),
        cmocka_unit_test(markup_is_escaped),
        cmocka_unit_test(a_swap_is_one_edit),
        cmocka_unit_test(an_output_appears_only_when_committed),
        cmocka_unit_test(a_full_disk_is_reported),
        cmocka_unit_test(a_parallel_loop_visits_each_index_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
