"""Text that something between a job file and a process would like to rewrite."""

VALUES = [
    "",
    " two  words ",
    "abc,def",
    "a=b=c",
    "# no comment",
    "it's",
    '"',
    "print('a: b, c')",
    '{"cluster":{"worker":["a:1"]}}',
    "$HOME ${HOME} $(id) `id` $$ !! ~ *",
    "${WORK_DIR} ${COMPONENT_ID} ${USER} ${V1}",
    "{{HOME}} }}} {{{",
    "${{ params.x }}",
    "<LOG_DIR> <CPS> <ADD_OPENS> a<b>c",
    "back\\slash \\\\ \\n \\$ \\",
    "line\nbreak\n",
    "\\\n",
    "cr\r\ntab\t\x01\x7f",
    "héllo ✓ 日本語 🎉",
    "-n",
    "%s %PATH%",
    "1.10",
]
# Variables that YARN, its launch script or a shell sets for itself.
NAMES = ["HOME", "USER", "LOGNAME", "LANGUAGE", "WORK_DIR", "LOG_DIR", "HADOOP_USER_NAME", "UID", "RANDOM", "IFS"]
