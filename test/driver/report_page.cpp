// The page has each verdict beside its loop, and source stays text.
// RUN: %sim_cxx -w -fsyntax-only -fplugin-arg-cuke-report=%t.html %s
// RUN: FileCheck %s --implicit-check-not='<script' --implicit-check-not=http: \
// RUN:   --implicit-check-not=src= < %t.html
//
// Odd bytes, line ends and names.
// RUN: rm -rf %t.in && mkdir %t.in
// RUN: sed 's/marker/\xff\x01/; s/$/\r/' %s > '%t.in/<script>.cpp'
// RUN: cuke-rewrite --targets=cpu --report=%t.odd.html '%t.in/<script>.cpp' -o /dev/null -- -w
// RUN: iconv -f UTF-8 -t UTF-8 %t.odd.html | grep '&lt;script&gt;.cpp'
// RUN: not grep -P '<script|\r|\x01' %t.odd.html
//
// Source that cannot be read again.
// RUN: %cuke_cxx -w -fsyntax-only -fplugin-arg-cuke-report=%t.stdin.html -x c++ - < %s
// RUN: grep -c 'class="verdict' %t.stdin.html | grep -x 4

// CHECK: <a href="#kernel0">smooth</a>{{.*}}fast">2<{{.*}}sequential">1<{{.*}}declined">1

void record(float);

inline void clear(float *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = 0;
}

// CHECK:      <h2 id="kernel0">smooth</h2>
// CHECK:      data-number="[[#@LINE+18]]">  // &lt;/pre&gt;&lt;script&gt;alert(&quot;marker&quot;)&lt;/script&gt; &amp;amp;</div>
// CHECK:      judged fast" data-number="[[#@LINE+18]]">  for (int i = 0; i &lt; n; ++i)</div>
// CHECK-NEXT: x[i] *= 2;
// CHECK:      threaded and vectorized
// CHECK:      judged sequential" data-number="[[#@LINE+17]]"
// CHECK:      >sequential</span>:
// CHECK:      judged declined" data-number="[[#@LINE+18]]"
// CHECK:      >}</div>
// CHECK:      >left as written</span>: &apos;record&apos; has no body{{.*}}Remedy:
//
// A loop of a function that it calls.
// CHECK:      judged fast" data-number="[[#@LINE-16]]"
//
// CHECK:      <summary>Generated C++
// CHECK:      static_cast&lt;const smooth_
// CHECK:      <summary>Generated CUDA
// CHECK:      __global__
[[cuke::kernel]] void smooth(float *x, float *y, int n) {
  // </pre><script>alert("marker")</script> &amp;
  for (int i = 0; i < n; ++i)
    x[i] *= 2;
  for (int i = 1; i < n; ++i)
    x[i] = x[i] / (1 + x[i - 1]);
  clear(y, n);
  for (int i = 0; i < n; ++i)
    record(x[i]);
}
