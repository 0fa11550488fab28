# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Debug files in all their forms give the same graph and the same lines.
. tests/cli-lib.sh

unset DEBUGINFOD_URLS

EXPECTED="5 inlined jumper sample.c 22
5 jumper leaf sample.c 17
 entry inlined sample.c 27"

# build COMPILER FLAG...: make sample.ko, and a snapshot in which entry() ran five times.
build()
{
	local leaf jumper entry site

	cp "$TOP/tests/debug-files/sample.c" .
	"$@" -O2 -fno-pic -c sample.c -o sample.o
	ld -r --build-id sample.o -o sample.ko
	read -r entry jumper leaf < <(nm sample.ko | awk '$2 == "T" { print "0x" $1 }' | xargs)
	site=0x$(objdump -d --no-show-raw-insn --disassemble=entry sample.ko | grep -A 1 call | sed -n '2s/ *\(.*\):.*/\1/p')
	{
		echo "# kmag snapshot 1"
		printf '5 0 task entry+0x%x %s sample+0x%x sample+0x%x\n' \
			$((site - entry)) jumper $((site)) $((jumper)) $((site - entry)) leaf $((site)) $((leaf))
		echo "# end edges 2 calls 10 dropped 0"
	} >snap
	BUILD_ID=$(readelf -n sample.ko | sed -n 's/.*Build ID: //p')
}

resolves()
{
	same "$(rows 1-5 snap --by site --inline "$@")" "$EXPECTED"
}

test_compilers_and_versions()
{
	local compiler flags

	for compiler in gcc clang; do
		for flags in -gdwarf-4 -gdwarf-5 "-gdwarf-5 -gz"; do
			echo "$compiler $flags"
			# shellcheck disable=SC2086 # one or two flags
			build $compiler $flags
			rm -rf only
			resolves --debug-dir .
			# Without code, the tail call comes from DWARF's call sites.
			mkdir only
			objcopy --only-keep-debug sample.ko only/sample.ko.debug
			resolves --debug-dir only
		done
	done
}

test_an_alias_selects_its_function()
{
	echo 'void hop(void) __attribute__((weak, alias("jumper")));' >alias.h
	build gcc -g -include alias.h
	same "$(rows 1,2 snap --function 'ho*' --debug-dir .)" "5 jumper"
	kmag export snap --debug-dir . -o saved.snap
	rm sample.ko
	kmag merge saved.snap saved.snap -o sum.snap
	same "$(rows 1,2 sum.snap --under hop@sample.c | xargs)" "10 jumper 10 leaf"
}

test_compressed_modules()
{
	build gcc -g
	mkdir xz zst gz sections
	xz <sample.ko >xz/sample.ko.xz
	zstd <sample.ko >zst/sample.ko.zst
	gzip <sample.ko >gz/sample.ko.gz
	objcopy --compress-debug-sections sample.ko sections/sample.ko
	for dir in xz zst gz sections; do
		resolves --debug-dir $dir
	done
}

test_separate_debug_files()
{
	build gcc -g
	mkdir -p link/.debug "ids/.build-id/${BUILD_ID:0:2}"
	objcopy --only-keep-debug sample.ko link/.debug/other-name.dbg
	objcopy --strip-debug --add-gnu-debuglink=link/.debug/other-name.dbg sample.ko link/sample.ko
	resolves --debug-dir link

	cp link/.debug/other-name.dbg "ids/.build-id/${BUILD_ID:0:2}/${BUILD_ID:2}.debug"
	objcopy --strip-debug sample.ko ids/sample.ko
	resolves --debug-dir ids
	rm ids/sample.ko
	sed -i "1a# build-id sample $BUILD_ID" snap
	resolves --debug-dir ids
}

test_module_of_another_build()
{
	build gcc -g
	mv snap kept
	build gcc -g -falign-functions=256
	exits 0 kmag report kept --debug-dir .
	has err "sample.ko is from another build"
	lacks out sample.c
}

test_debuginfod()
{
	local port=$((20000 + RANDOM % 10000)) tries=0

	build gcc -g
	mkdir served empty
	mv sample.ko served
	sed -i "1a# build-id sample $BUILD_ID\n# build-id idle 0123456789abcdef" snap
	debuginfod -v -F -d :memory: -p $port served >server.log 2>&1 &
	SERVER=$!
	trap 'kill -KILL $SERVER' EXIT
	export DEBUGINFOD_URLS=http://127.0.0.1:$port DEBUGINFOD_CACHE_PATH=$PWD/cache
	until curl -sf -o /dev/null "$DEBUGINFOD_URLS/buildid/$BUILD_ID/debuginfo"; do
		[ $((tries++)) -lt 100 ]
		sleep 0.1
	done

	resolves --debug-dir empty 2>err
	has err "asking $DEBUGINFOD_URLS for the debug file of sample"
	# Nothing ran in the module "idle", so the server must not be asked for its build ID.
	lacks server.log 0123456789abcdef

	rm -r cache
	kill -STOP $SERVER
	DEBUGINFOD_TIMEOUT=1 exits 0 timeout 60 kmag report snap --debug-dir empty
	has err "giving up on DEBUGINFOD_URLS"
	has out jumper
}
