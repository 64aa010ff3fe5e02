<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="juror" tests="22" skipped="0" failures="14" errors="4">
    <testsuite name="half" tests="11" skipped="0" errors="3" failures="6" time="0.009">
        <testcase name="Ada Alder (1)" classname="half" time="0.002"/>
        <testcase name="Ben Birch (2)" classname="half" time="0.002">
            <failure message="PC 50/100">PC 50/100
on tests/1: the checker check.sh gives no reason</failure>
        </testcase>
        <testcase name="Cy Cedar (3)" classname="half" time="0.000">
            <error message="JE no score, since the judge failed">JE no score, since the judge failed
on tests/1: the checker check.sh exited with status 9 instead of 0</error>
        </testcase>
        <testcase name="Dee Dogwood (4)" classname="half" time="0.000">
            <failure message="MISSING: nothing was handed in">MISSING: nothing was handed in</failure>
        </testcase>
        <testcase name="Eli Elm (5)" classname="half" time="0.002">
            <failure message="WA 0/100">WA 0/100
on tests/1: the checker check.sh gives no reason</failure>
        </testcase>
        <testcase name="Fay Fir (6)" classname="half" time="0.000">
            <error message="UNSETTLED: no program was found, only half.pdf">UNSETTLED: no program was found, only half.pdf</error>
        </testcase>
        <testcase name="Gus Gum (7)" classname="half" time="0.000">
            <failure message="MISSING: nothing was handed in">MISSING: nothing was handed in</failure>
        </testcase>
        <testcase name="Hal Hazel (8)" classname="half" time="0.000">
            <error message="UNSETTLED: no program clearly has this name; found one.c and two.c">UNSETTLED: no program clearly has this name; found one.c and two.c</error>
        </testcase>
        <testcase name="Ida Ivy (9)" classname="half" time="0.002"/>
        <testcase name="Kim Kapok (11)" classname="half" time="0.000">
            <failure message="MISSING: nothing was handed in">MISSING: nothing was handed in</failure>
        </testcase>
        <testcase name="张伟 (10)" classname="half" time="0.002">
            <failure message="RE 0/100">RE 0/100
on tests/1: exited with status 2</failure>
        </testcase>
    </testsuite>
    <testsuite name="sum" tests="11" skipped="0" errors="1" failures="8" time="0.311">
        <testcase name="Ada Alder (1)" classname="sum" time="0.003"/>
        <testcase name="Ben Birch (2)" classname="sum" time="0.004">
            <failure message="WA 26.67/100">WA 26.67/100
on tests/small-2: line 1, column 1: expected `4`, got `0`</failure>
        </testcase>
        <testcase name="Cy Cedar (3)" classname="sum" time="0.226">
            <failure message="TLE 40/100">TLE 40/100
on tests/large-1: was stopped at 223 ms of CPU time; the time limit is 200 ms</failure>
        </testcase>
        <testcase name="Dee Dogwood (4)" classname="sum" time="0.053">
            <failure message="MLE 40/100">MLE 40/100
on tests/large-1: was stopped at 65.4 MiB; the memory limit is 64 MiB</failure>
        </testcase>
        <testcase name="Eli Elm (5)" classname="sum" time="0.006">
            <failure message="OLE 40/100">OLE 40/100
on tests/large-1: wrote 1.8 MiB; the output limit is 1 MiB</failure>
        </testcase>
        <testcase name="Fay Fir (6)" classname="sum" time="0.003">
            <failure message="RE 26.67/100">RE 26.67/100
on tests/small-1: was ended by SIGABRT (failed assertion or uncaught exception)</failure>
        </testcase>
        <testcase name="Gus Gum (7)" classname="sum" time="0.000">
            <failure message="CE 0/100">CE 0/100
sum.c:1:1: error: expected ‘=’, ‘,’, ‘;’, ‘asm’ or ‘__attribute__’ at end of input
    1 | oops
      | ^~~~</failure>
        </testcase>
        <testcase name="Hal Hazel (8)" classname="sum" time="0.000">
            <error message="UNSETTLED: sum.c does not work, and may need one.c and two.c (sum.c:(.text.startup+0x24): undefined reference to `add&apos;)">UNSETTLED: sum.c does not work, and may need one.c and two.c (sum.c:(.text.startup+0x24): undefined reference to `add&apos;)</error>
        </testcase>
        <testcase name="Ida Ivy (9)" classname="sum" time="0.008">
            <failure message="RE 0/100">RE 0/100
on tests/large-1: exited with status 1</failure>
        </testcase>
        <testcase name="Kim Kapok (11)" classname="sum" time="0.000">
            <failure message="MISSING: nothing was handed in">MISSING: nothing was handed in</failure>
        </testcase>
        <testcase name="张伟 (10)" classname="sum" time="0.008"/>
    </testsuite>
</testsuites>
