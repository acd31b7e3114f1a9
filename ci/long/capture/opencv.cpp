// Some common steps of OpenCV on UMat, which it runs through OpenCL.
#if __has_include(<opencv2/imgproc.hpp>)
#include <cstdio>
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

int main() {
  if (!cv::ocl::useOpenCL()) return 3;
  cv::Mat picture(480, 640, CV_8UC3);
  cv::randu(picture, 0, 256);
  cv::UMat colour, grey, blurred, half, reals, edges, strength;
  picture.copyTo(colour);
  for (int frame = 0; frame < 10; ++frame) {
    cv::cvtColor(colour, grey, cv::COLOR_BGR2GRAY);
    cv::GaussianBlur(grey, blurred, {7, 7}, 1.5);
    cv::resize(blurred, half, {400, 300});
    half.convertTo(reals, CV_32F, 1.0 / 255);
    cv::Sobel(reals, edges, CV_32F, 1, 0);
    cv::magnitude(edges, reals, strength);
  }
  std::printf("%.6g\n", cv::sum(strength.getMat(cv::ACCESS_READ))[0]);
}
#endif
